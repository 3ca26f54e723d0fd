// Has OpenTofu and a cloud's real Terraform provider plan a change to one resource. Nothing is ever applied: the
// resource's state is made from the plan for its creation, and every provider is pointed at a stub on loopback.
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import type { Manifest } from './manifests.js';
import { run } from './processes.js';
import { openTofuFolder } from './programs.js';
import { scratchFolder } from './sandbox.js';

export const NO_GUID = '00000000-0000-0000-0000-000000000000';

/** Each provider's settings. `keyFile` is an RSA key that opens nothing. */
const providersAt = (origin: string, keyFile: string): Record<string, Manifest> => ({
  aws: {
    region: 'eu-central-1',
    access_key: 'test',
    secret_key: 'test',
    max_retries: 1,
    skip_credentials_validation: true,
    skip_metadata_api_check: true,
    skip_requesting_account_id: true,
    endpoints: { ec2: origin, iam: origin, sts: origin },
  },
  azurerm: {
    features: {},
    metadata_host: new URL(origin).host,
    subscription_id: NO_GUID,
    tenant_id: NO_GUID,
    client_id: NO_GUID,
    client_secret: 'test',
    use_cli: false,
    use_msi: false,
    resource_provider_registrations: 'none',
  },
  digitalocean: { token: 'test', api_endpoint: origin, spaces_endpoint: origin },
  google: { project: 'example', access_token: 'test', compute_custom_endpoint: `${origin}/compute/v1/` },
  oci: {
    auth: 'ApiKey',
    region: 'eu-frankfurt-1',
    tenancy_ocid: 'ocid1.tenancy.oc1..test',
    user_ocid: 'ocid1.user.oc1..test',
    fingerprint: 'test',
    private_key_path: keyFile,
    disable_auto_retries: true,
  },
});

/** Only Azure's provider needs answers before it plans: where its cloud is, and a token. */
function answer(path: string, origin: string): Manifest | undefined {
  if (path.startsWith('/metadata/endpoints')) {
    return {
      name: 'stub',
      resourceManager: origin,
      microsoftGraphResourceId: origin,
      authentication: {
        loginEndpoint: origin,
        audiences: [origin],
        tenant: 'common',
        identityProvider: 'AAD',
      },
      suffixes: { storage: 'localhost', keyVaultDns: 'localhost' },
    };
  }
  if (!path.endsWith('/token')) return undefined;
  const claims = Buffer.from(JSON.stringify({ oid: NO_GUID, tid: NO_GUID, appid: NO_GUID })).toString(
    'base64url',
  );
  return { access_token: `e30.${claims}.none`, token_type: 'Bearer', expires_in: 3600 };
}

/** With these, OpenTofu runs the installed providers and asks no registry. */
function cliConfig() {
  const root = openTofuFolder();
  const overrides = ['bin', 'plugins']
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((it) =>
        join(root, folder, it),
      ),
    )
    .flatMap((path) => {
      const name = /\/terraform-provider-([a-z]+)_v[^/]+$/.exec(path)?.[1];
      return name ? [`    "hashicorp/${name}" = ${JSON.stringify(dirname(path))}\n`] : [];
    });
  return `disable_checkpoint = true\nprovider_installation {\n  dev_overrides {\n${overrides.join('')}  }\n}\n`;
}

export async function startOpenTofu() {
  const home = scratchFolder('opentofu');
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=stub -addext subjectAltName=IP:127.0.0.1';
  await run('openssl', [...request.split(' '), '-keyout', 'tls.key', '-out', 'tls.crt'], { cwd: home });
  const [keyFile, certFile, configFile] = ['tls.key', 'tls.crt', 'tofurc'].map((name) => join(home, name));
  writeFileSync(configFile, cliConfig());

  const stub = createServer(
    { key: readFileSync(keyFile), cert: readFileSync(certFile) },
    ({ url }, response) => {
      const body = answer(url, origin);
      response
        .writeHead(body ? 200 : 404, { 'content-type': 'application/json' })
        .end(JSON.stringify(body ?? {}));
    },
  );
  stub.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(stub.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(stub.address() as AddressInfo).port}`;
  const origin = `https://${host}`;

  const env = {
    HOME: home,
    TF_CLI_CONFIG_FILE: configFile,
    SSL_CERT_FILE: certFile,
    CHECKPOINT_DISABLE: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
    GCE_METADATA_HOST: host,
    CLIENT_HOST_OVERRIDES: `oci_core.ComputeClient=${origin}`,
    // For any address that has no setting, such as where Google's provider asks whose token it has.
    HTTP_PROXY: origin,
    HTTPS_PROXY: origin,
    NO_PROXY: '127.0.0.1',
  };

  /** Gives the plan's entry for a resource with these arguments, and its schema's version. */
  async function plan(type: string, args: Manifest, instances: Manifest[]) {
    const cwd = scratchFolder(type);
    const [provider] = type.split('_');
    const write = (name: string, content: Manifest) =>
      writeFileSync(join(cwd, name), JSON.stringify(content));
    const tofu = (...words: string[]) => run(join(openTofuFolder(), 'bin/tofu'), words, { cwd, env });

    write('main.tf.json', {
      provider: { [provider]: providersAt(origin, keyFile)[provider] },
      resource: { [type]: { it: args } },
    });
    const source = `provider["registry.opentofu.org/hashicorp/${provider}"]`;
    const resources = [{ mode: 'managed', type, name: 'it', provider: source, instances }];
    write('terraform.tfstate', { version: 4, serial: 1, lineage: NO_GUID, resources });
    await tofu('plan', '-refresh=false', '-input=false', '-no-color', '-out=plan');
    const shown = JSON.parse(await tofu('show', '-json', 'plan'));
    const [{ schema_version: schemaVersion }] = shown.planned_values.root_module.resources;
    return { ...shown.resource_changes[0].change, schemaVersion };
  }

  return {
    /** A resource that exists. `assigned` has what the cloud would have filled in, as far as a plan reads it. */
    async existing(type: string, args: Manifest, assigned: Manifest = {}) {
      const { after, schemaVersion } = await plan(type, args, []);
      const attributes = { ...after, id: 'existing', ...assigned };
      return {
        attributes,
        /** Gives the plan's entry for it with these arguments: `actions`, `replace_paths`, `before` and `after`. */
        planFor: (changed: Manifest) => plan(type, changed, [{ schema_version: schemaVersion, attributes }]),
      };
    },
    async stop() {
      stub.closeAllConnections();
      await once(stub.close(), 'close');
    },
  };
}
