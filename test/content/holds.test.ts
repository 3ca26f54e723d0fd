import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { holdsContent, prepare } from '../../src/content/index.js';
import {
  base64,
  config,
  encodedPart,
  mimePart,
  multipart,
  named,
  type Options,
  type PartInput,
  payloadOf,
  recipeOf,
  script,
} from './recipes.js';

const CONFIG = config('runcmd: [a]');
const SCRIPT = script('echo a');
const IGNITION = '{"ignition": {"version": "3.4.0"}}';
const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const plain = (body: string, ...headers: string[]) => mimePart('text/plain', body, ...headers);
const MESSAGE = multipart([plain(CONFIG), encodedPart('text/x-shellscript', script('é'), named('a.sh'))]);

function holds(
  wanted: PartInput | PartInput[],
  found?: string | Uint8Array,
  options?: Options,
  encoding?: 'Base64' | 'Base64IfValid',
) {
  const recipe = recipeOf(wanted, options);
  const sourced = found === undefined ? undefined : { origin: 'spec', bytes: Buffer.from(found), encoding };
  return holdsContent(recipe, prepare(recipe), 'userData', sourced);
}

test('nothing matches only nothing', () => {
  expect([holds([]), holds([], ''), holds([], CONFIG), holds(CONFIG), holds(CONFIG, '')]).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test('what would be delivered matches, however the spec encodes it', () => {
  const { plain: delivered } = payloadOf([CONFIG, SCRIPT]);
  expect(holds([CONFIG, SCRIPT], delivered)).toBe(true);
  expect(holds([CONFIG, SCRIPT], base64(gzipSync(delivered)), {}, 'Base64')).toBe(true);
  expect(holds([CONFIG, SCRIPT], delivered, {}, 'Base64IfValid')).toBe(true);
  expect(holds([CONFIG, SCRIPT], CONFIG)).toBe(false);
});

test.each([
  ['a cloud-config with CRLF', crlf(CONFIG)],
  ['a cloud-config after a blank line', `\n${CONFIG}`],
  ['a script with CRLF', crlf(SCRIPT)],
  ['ready-made MIME', MESSAGE],
  ['ready-made MIME with CRLF', crlf(MESSAGE)],
  [
    'cloud-configs with their own merge type',
    multipart([plain(CONFIG), plain(CONFIG, 'Merge-Type: dict(replace)')]),
  ],
])('%s matches as it stands', (_, source) => {
  expect(holds(source, source)).toBe(true);
  expect(holds(source, source, { format: 'Multipart' })).toBe(true);
});

test.each([
  ['a BOM', `\uFEFF${CONFIG}`],
  ['a BOM before MIME', `\uFEFF${MESSAGE}`],
  ['a BOM before Ignition', `\uFEFF${IGNITION}`],
  ['a blank line before a script', `\n${SCRIPT}`],
  ['a blank line before MIME', `\n${MESSAGE}`],
  ['a blank line before a script in MIME', multipart([plain(`\n${SCRIPT}`)])],
  ['a script with CRLF after line 1', script('a\r', 'b')],
  ['a script converted to CRLF twice', crlf(crlf(SCRIPT))],
  ['a script that mentions MIME', script('echo MIME-Version: é')],
  ['MIME without its version', MESSAGE.replace('MIME-Version: 1.0\n', '')],
  ['MIME with raw text that is not ASCII', multipart([plain(script('é'))])],
  ['MIME nested as plain text', multipart([plain(MESSAGE)], 'C')],
  ['cloud-configs that replaced each other', multipart([plain(CONFIG), plain(CONFIG)])],
  ['scripts that ran in another order', multipart([plain(SCRIPT, named('b')), plain(SCRIPT, named('a'))])],
  ['gzip with other bytes after it', Buffer.concat([gzipSync(CONFIG), Buffer.from('\0\n')])],
  ['gzipped Ignition', gzipSync(IGNITION)],
])('%s does not match, because the guest got something else', (_, source) => {
  expect(holds([source], source)).toBe(false);
});

test('other content, another encoding and an unfilled template do not match', () => {
  const template = script('echo ((values.a))');
  expect(holds(CONFIG, config('runcmd: [b]'))).toBe(false);
  expect(holds(CONFIG, base64(CONFIG))).toBe(false);
  expect(holds(template, template, { values: { a: 'a' } })).toBe(false);
  expect(holds(template, SCRIPT, { values: { a: 'a' } })).toBe(true);
  expect(holds(CONFIG, gzipSync(CONFIG), { format: 'Opaque' })).toBe(false);
});

test('text that Terraform may have evaluated does not match', () => {
  expect(holds(script('${a}'), script('${a}'), { carrier: { terraformTemplate: true } })).toBe(false);
});

test('a spec that cannot be read does not match, and is no problem', () => {
  expect(holds(CONFIG, '!', {}, 'Base64')).toBe(false);
  expect(holds(CONFIG, Buffer.from([0xff]))).toBe(false);
  expect(holds(CONFIG, gzipSync(CONFIG).subarray(0, 3))).toBe(false);
  expect(holds(CONFIG, gzipSync(Buffer.alloc(8 << 20)))).toBe(false);
});
