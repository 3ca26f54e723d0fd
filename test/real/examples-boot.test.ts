// Every example's machines, booted by real cloud-init with the bytes that their provider would hand them.
import { basename } from 'node:path';
import { expect, test } from '@jest/globals';
import { functionUserdata } from '../cli/run.js';
import { EXAMPLE_GUESTS, EXAMPLES, readYaml, readYamlFile } from '../support/examples.js';
import { guestOf, rowOf } from '../support/kinds/machines.js';
import { boot, type BootOptions, type Guest } from './support/guest.js';
import { resourceName } from './support/manifests.js';

interface Expectation extends Pick<BootOptions, 'programs' | 'networkFormat'> {
  /** Asserts that the machine of this composition resource name did what the example says. */
  check(guest: Guest, machine: string): void;
}

const isEnabled = (guest: Guest, unit: string) =>
  guest.file(`/etc/systemd/system/multi-user.target.wants/${unit}.service`) !== undefined;

/** For an example that assumes an image with this service installed. */
const withUnit = (unit: string) => ({
  [`/etc/systemd/system/${unit}.service`]:
    '[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n',
});

/** Most examples show a kind of machine, and have the same content: this is their expectation. */
const webServer: Expectation = {
  check(guest) {
    expect(guest.file('/usr/sbin/nginx')?.mode).toBe('0755');
    expect(isEnabled(guest, 'nginx')).toBe(true);
  },
};

const NOT_CLOUD_INIT = ['azure-windows', 'ignition'];

const EXPECTATIONS: Record<string, Expectation> = {
  'baseline-and-tenant': {
    check(guest) {
      expect(Object.keys(guest.users)).toEqual(
        expect.arrayContaining(['debian', 'platform-admin', 'deploy']),
      );
      expect(guest.file('/usr/sbin/chronyd')).toBeDefined();
      expect(guest.file('/usr/sbin/nginx')).toBeDefined();
      expect(guest.file('/etc/ssh/sshd_config.d/50-cloud-init.conf')?.text).toBe(
        'PasswordAuthentication no\n',
      );
    },
  },
  'eks-node-group': {
    check: (guest) => expect(guest.file('/etc/sysctl.conf')?.text).toContain('vm.max_map_count = 262144\n'),
  },
  'equinix-reinstall': {
    check: (guest) => expect(guest.file('/etc/motd')?.text).toBe('installed in /root\n'),
  },
  'files-and-lists': {
    check(guest) {
      const [{ data }] = readYamlFile('examples/files-and-lists/sources.yaml');
      const [{ spec }] = readYamlFile('examples/files-and-lists/xr.yaml');
      expect(guest.file('/etc/ssl/certs/ca-certificates.crt')?.text).toContain(data['ca.crt']);
      expect(guest.users.debian.authorizedKeys.toSorted()).toEqual(spec.sshKeys.toSorted());
    },
  },
  'join-token': {
    programs: withUnit('k3s-agent'),
    check(guest) {
      expect(guest.file('/etc/rancher/k3s/token')).toMatchObject({
        text: 'example.0123456789abcdef',
        mode: '0600',
      });
      expect(isEnabled(guest, 'k3s-agent')).toBe(true);
    },
  },
  kubevirt: {
    check(guest, machine) {
      webServer.check(guest, machine);
      expect(guest.network).toContain('iface eth0 inet dhcp');
    },
  },
  metal3: {
    networkFormat: 'network_data.json',
    check(guest, machine) {
      webServer.check(guest, machine);
      expect(guest.network).toContain('iface lo inet loopback');
    },
  },
  template: {
    check(guest, machine) {
      expect(guest.file('/etc/hostname')?.text).toBe(`${machine}\n`);
      expect(guest.file('/etc/timezone')?.text).toMatch(/^Europe\/Berlin$/m);
      expect(guest.file('/etc/rack')?.text).toBe({ 'web-1': 'r1\n', 'web-2': 'r2\n' }[machine]);
    },
  },
  'vm-operator': {
    check: (guest) => expect(Object.keys(guest.users).sort()).toEqual(['debian', 'from-configmap']),
  },
  waves: {
    check(guest, machine) {
      webServer.check(guest, machine);
      expect(guest.users.probe.authorizedKeys).toEqual([
        expect.stringMatching(/^restrict,command="cloud-init status --wait" ssh-ed25519 /),
      ]);
    },
  },
};

const boots = new Map<string, Promise<Guest>>();

/** Boots the same content only once. */
function bootOnce(userData: Buffer, options: BootOptions) {
  const key = JSON.stringify([userData, options]);
  if (!boots.has(key)) boots.set(key, boot(userData, options));
  return boots.get(key)!;
}

function machinesOf(example: string) {
  const { stdout } = functionUserdata(['preview', `examples/${example}`, '--output', 'yaml']);
  const [{ metadata }] = readYamlFile(`examples/${example}/xr.yaml`);
  const resources = readYaml(stdout).map((it) => ({
    ...it,
    metadata: { namespace: metadata.namespace, ...it.metadata },
  }));
  return resources.filter(rowOf).map((it) => ({ name: resourceName(it), ...guestOf(it, resources) }));
}

test.each(EXAMPLES.filter((name) => !NOT_CLOUD_INIT.includes(basename(name))))(
  '%s boots without a complaint, and does what it says',
  async (example) => {
    const { check, ...options } = EXPECTATIONS[basename(example)] ?? webServer;
    const machines = machinesOf(example);
    expect(machines.map(({ name }) => name).sort()).toEqual(
      Object.keys(EXAMPLE_GUESTS[basename(example)]).sort(),
    );

    for (const { name, userData, networkData } of machines) {
      const guest = await bootOnce(userData, { ...options, networkData });
      expect([...guest.errors, ...guest.warnings]).toEqual([]);
      check(guest, name);
    }
  },
);
