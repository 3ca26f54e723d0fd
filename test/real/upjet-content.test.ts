// Terraform and upjet alter some text on its way to the cloud. Whatever the content, Nova must get the same bytes.
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { NOVA } from '../support/kinds/row.js';
import { defineComposite } from './support/composites.js';
import { controllersCluster } from './support/controllers.js';
import { eventually } from './support/eventually.js';
import { reconcile } from './support/examples.js';
import type { Kube } from './support/kube.js';
import { condition, type Manifest, paused, secret } from './support/manifests.js';
import { Group } from './support/processes.js';
import { uniqueNumber } from './support/sandbox.js';
import { composeStep, userdataStep } from './support/steps.js';
import { instance, startUpjetCloud, type UpjetCloud } from './support/upjet.js';

const HOME = 'upjet-content';
const SEED = 21;

const ENTRIES = {
  checked: {},
  opaque: { format: 'Opaque' },
  template: {
    userData: [{ inline: '#!/bin/sh\necho ((values.word))\n', template: true }],
    values: { word: { fromCompositeFieldPath: 'spec.word' } },
  },
};

let kube: Kube;
let cloud: UpjetCloud;
let composite: Awaited<ReturnType<typeof defineComposite>>;
const running = new Group();

beforeAll(async () => {
  ({ kube } = await controllersCluster());
  cloud = running.add(await startUpjetCloud(kube, HOME));
  const server = {
    ...instance('{{ .observed.composite.resource.metadata.name }}'),
    metadata: { labels: { entry: '{{ .observed.composite.resource.spec.entry }}' } },
  };
  const machines = Object.entries(ENTRIES).map(([entry, rest]) => ({
    match: { labels: { entry } },
    ...rest,
  }));
  const pipeline = [composeStep({ server }), userdataStep({ machines })];
  composite = await defineComposite(kube, { kind: 'XUpjetContent', scope: 'Namespaced', pipeline });
});
afterAll(() => running.stop());

/** Gives what Nova received for a new XR, or else the reason for which the function refused to create the server. */
async function deliver(entry: keyof typeof ENTRIES, content: string | Buffer, spec: Manifest = {}) {
  const name = `case-${uniqueNumber(HOME)}`;
  const metadata = { name, namespace: HOME };
  await kube.apply(secret(metadata, { userdata: content }));
  const xr = await kube.apply(composite.xr(metadata, { entry, userdataSecretRef: { name }, ...spec }));

  const received = () => cloud.running().find((server) => server.name === name)?.userData;
  const refusalOf = (current: Manifest): string | undefined => {
    const { status, reason } = condition(current, 'UserDataReady') ?? {};
    return status === 'False' && reason !== 'Pending' ? reason : undefined;
  };
  await eventually(async () => Boolean(received() ?? refusalOf(await kube.get(xr))));
  const refusal = received() ? undefined : refusalOf(await reconcile(kube, xr));
  // So that it takes no more time from the other cases.
  await kube.patch(xr, paused(true));
  return received() ?? refusal;
}

const padded = (length: number) =>
  `#!/bin/sh\n${'# padding\n'.repeat(length / 10)}`.slice(0, length - 1) + '\n';

describe('content arrives exactly', () => {
  test.concurrent.each<[string, keyof typeof ENTRIES, string | Buffer]>([
    ['a script in NFC', 'checked', '#!/bin/sh\necho caf\u00e9\n'],
    ['a script that is not in NFC', 'checked', "#!/bin/sh\necho 'cafe\u0301 a\u037eb \u1fefid\u1fef'\n"],
    ['${…} in several lines', 'checked', '#!/bin/sh\necho "${HOME}"\necho \'${upper("a")} %{x}\'\n'],
    ['as much as Nova takes', 'checked', padded(NOVA)],
    ['text that NFC would take past the limit', 'opaque', '\u0958'.repeat(NOVA / 3)],
    ['${…} in one line', 'opaque', 'token=${upper("a")}'],
    ['a malformed ${ in one line', 'opaque', 'token=${ }'],
    ['CRLF', 'opaque', 'one\r\ntwo\r\n'],
    ['text that is valid base64', 'opaque', 'aGVsbG8=\n'],
    ['text that looks like a SHA-1', 'opaque', 'da39a3ee5e6b4b0d3255bfef95601890afd80709'],
    ['every byte', 'opaque', Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))],
  ])('%s', async (_, entry, content) => {
    expect(await deliver(entry, content)).toEqual(Buffer.from(content));
  });

  test.concurrent('one byte more than Nova takes, in gzip', async () => {
    const content = padded(NOVA + 1);
    expect(String(gunzipSync(await deliver('checked', content)))).toBe(content);
  });
});

describe(`random content with the seed ${SEED} arrives exactly`, () => {
  const anyUnicode = fc.string({ unit: 'binary', minLength: 1, maxLength: 200, size: 'max' });
  // Few characters in all of Unicode are altered, so chance alone would seldom find one.
  const altered = fc.constantFrom(
    'e\u0301',
    '\u037e',
    '\u1fef',
    '\u212a',
    '\u1100\u1161',
    '\n\u0303',
    '\ufeff',
  );
  const terraform = fc.constantFrom('${', '$${', '%{', '}', '"', '\\', '${1 + 1}', '${x}', '%{if true}', ' ');
  const mixOf = (...units: fc.Arbitrary<string>[]) =>
    fc.array(fc.oneof(...units), { minLength: 3 }).map((pieces) => pieces.join(''));
  const base64 = fc.base64String({ minLength: 4 });

  const families: Record<string, fc.Arbitrary<string | Uint8Array>> = {
    'any Unicode': anyUnicode,
    'text that NFC alters': mixOf(altered, fc.string()),
    binary: fc.uint8Array({ minLength: 1, maxLength: 2000, size: 'max' }),
    'one line with ${…}': mixOf(terraform, fc.string()).map((text) => `${text}\${1 + 1}`),
    'lines with ${…}': mixOf(terraform, altered, fc.constantFrom('\n', '\r\n', '\r')),
    'like base64': mixOf(base64, fc.constantFrom('\n', '\r\n', '')),
  };
  const cases = Object.entries(families).flatMap(([family, arbitrary]) =>
    fc
      .sample(arbitrary, { seed: SEED, numRuns: 4, unbiased: true })
      .map((content, index) => ({ title: `${family} ${index + 1}`, bytes: Buffer.from(content) })),
  );

  test.concurrent.each(cases)('$title', async ({ bytes }) => {
    expect(await deliver('opaque', bytes)).toEqual(bytes);
  });
});

describe('content is refused with a reason', () => {
  test.concurrent('when it is too large even in gzip', async () => {
    const noise = fc.uint8Array({ minLength: NOVA + 1, maxLength: NOVA + 1 });
    const [bytes] = fc.sample(noise, { seed: SEED, numRuns: 1, unbiased: true });
    expect(await deliver('opaque', Buffer.from(bytes))).toBe('TooLarge');
  });

  test.concurrent.each([
    ['a semicolon', 'a\u037eid'],
    ['backticks', '\u1fefid\u1fef'],
  ])("when NFC would put %s in a tenant's value", async (_, word) => {
    expect(await deliver('template', 'unused', { word })).toBe('InvalidContent');
  });

  test.concurrent('but not when the value is merely outside NFC', async () => {
    const word = 'cafe\u0301';
    expect(String(await deliver('template', 'unused', { word }))).toBe(`#!/bin/sh\necho ${word}\n`);
  });
});
