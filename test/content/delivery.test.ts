import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import {
  base64,
  config,
  contentOf,
  encodedPart,
  mimePart,
  multipart,
  named,
  payloadOf,
  refusalOf,
  script,
  textOf,
} from './recipes.js';

const LONG = script('echo hello\n'.repeat(100));
const IGNITION = `{"ignition": {"version": "3.4.0"}}${' '.repeat(500)}\r\n`;
const limit = (bytes: number, counts: 'Content' | 'Base64' | 'Field' = 'Content') => ({ bytes, counts });

test('a recipe without parts has no payloads', () => {
  expect(contentOf([]).payloads).toEqual({});
});

describe('the form', () => {
  test.each(['Text', 'Binary', 'TextOrBase64'] as const)('is plain text on a %s carrier', (form) => {
    expect(payloadOf(LONG, { carrier: { form, limit: limit(LONG.length) } })).toEqual({
      bytes: Buffer.from(LONG),
      plain: Buffer.from(LONG),
      agent: 'cloud-init',
      layers: [],
      size: LONG.length,
    });
  });

  test.each([
    ['Binary', ['gzip']],
    ['Base64', ['gzip', 'base64']],
    ['TextOrBase64', ['gzip', 'base64']],
  ] as const)('is gzip on a %s carrier once the text does not fit', (form, layers) => {
    const payload = payloadOf(LONG, { carrier: { form, limit: limit(LONG.length - 1) } });
    const packed = form === 'Binary' ? payload.bytes : Buffer.from(payload.bytes.toString(), 'base64');
    expect(payload).toMatchObject({ layers, size: packed.length, plain: Buffer.from(LONG) });
    expect(gunzipSync(packed).toString()).toBe(LONG);
  });

  test.each([
    ['Base64', 'Content', 10],
    ['Base64', 'Field', 16],
    ['Text', 'Field', 10],
    ['Text', 'Base64', 16],
  ] as const)('%s counts as %s', (form, counts, size) => {
    expect(payloadOf(script(), { carrier: { form, limit: limit(size, counts) } }).size).toBe(size);
  });

  test('gets another layer where the reader would take one off', () => {
    const options = { format: 'Opaque', carrier: { guessesBase64: true } } as const;
    expect(textOf('abcd\r\nefgh\n', options)).toBe(base64('abcd\r\nefgh\n'));
    expect(textOf('abcd efgh', options)).toBe('abcd efgh');
    expect(textOf('abcde', options)).toBe('abcde');
  });

  test('of binary content is base64, or else Unsupported on a carrier of text', () => {
    const binary = gzipSync('a');
    expect(payloadOf([binary], { format: 'Opaque' }).bytes).toEqual(binary);
    expect(textOf([binary], { format: 'Opaque', carrier: { form: 'TextOrBase64' } })).toBe(base64(binary));
    expect(refusalOf([binary], { format: 'Opaque', carrier: { form: 'Text' } })).toMatch(
      /^Unsupported: part 1: it is binary/,
    );
  });
});

describe('too large', () => {
  test.each([
    [
      'a carrier of text',
      LONG,
      { carrier: { form: 'Text', limit: limit(100) } },
      "1111 bytes, and this kind's limit is 100",
    ],
    [
      'compression: Never',
      LONG,
      { carrier: { limit: limit(100) }, compression: 'Never' },
      'set "compression: Auto"',
    ],
    [
      'a limit on base64',
      LONG,
      { carrier: { form: 'Text', limit: limit(1200, 'Base64') } },
      '1484 bytes as base64',
    ],
    ['content that gzip does not save', LONG, { carrier: { limit: limit(20) } }, 'even with gzip'],
    ['Ignition', IGNITION, { carrier: { limit: limit(100) } }, 'the content is 536 bytes'],
    ['a Windows script', `#ps1\n${LONG}`, { carrier: { limit: limit(100) } }, 'the content is 1116 bytes'],
    ['Opaque', LONG, { carrier: { limit: limit(100) }, format: 'Opaque' }, 'the content is 1111 bytes'],
    ['network data', [], { carrier: { limit: limit(100) }, networkData: LONG }, 'the content is 1111 bytes'],
  ] as const)('for %s gives the size and the limit', (_, source, options, words) => {
    expect(refusalOf([source].flat(), options)).toMatch(/^TooLarge: part 1: /);
    expect(refusalOf([source].flat(), options)).toContain(words);
  });

  test('counts all channels that share a Secret', () => {
    const networkData = 'a'.repeat(500);
    expect(payloadOf(LONG, { networkData, maxTotalBytes: 1611 }).layers).toEqual([]);
    expect(payloadOf(LONG, { networkData, maxTotalBytes: 1610 }).layers).toEqual(['gzip']);
    expect(refusalOf(LONG, { networkData, maxTotalBytes: 510 })).toMatch(
      /^TooLarge: .* in all channels.* is 510/,
    );
  });
});

describe("on a carrier that may be Terraform's template", () => {
  const carrier = { form: 'Text', terraformTemplate: true } as const;

  test.each(['echo ${HOME}', 'echo %{a}'])('%s goes as a base64 part', (line) => {
    expect(textOf(script(line), { carrier })).toContain(`base64\n\n${base64(script(line))}\n`);
  });

  test('other text stays as it is', () => {
    expect(textOf(script('echo $HOME'), { carrier })).toBe(script('echo $HOME'));
  });

  test('what may not be wrapped is Unsupported', () => {
    expect(refusalOf('#ps1\n${a}', { carrier })).toMatch(/^Unsupported/);
    expect(refusalOf('${a}', { carrier, format: 'Opaque' })).toMatch(/^Unsupported/);
    expect(refusalOf([], { carrier, customData: '{"a": "%{b}"}' })).toMatch(/^Unsupported/);
  });
});

describe('exact formats', () => {
  test.each([
    IGNITION,
    '<powershell>\r\ndir\r\n</powershell>',
    '<script>dir</script>',
    '#ps1_sysnative\r\n',
    'rem cmd\r\ndir',
  ])('%j keeps its bytes and stands alone', (source) => {
    expect(textOf(`\uFEFF${source}`)).toBe(source);
    expect(refusalOf([script(), source])).toMatch(/^InvalidContent: part 2.*the only part/);
    expect(refusalOf(source, { format: 'Multipart' })).toContain('cannot go into a multipart');
  });

  test('Opaque keeps even a BOM, and stands alone', () => {
    expect(textOf('\uFEFF\r\n[', { format: 'Opaque' })).toBe('\uFEFF\r\n[');
    expect(refusalOf(['a', 'b'], { format: 'Opaque' })).toContain('the only part');
  });

  test.each([
    [undefined, '[ anything\r\n', 'accepted'],
    ['JsonObject', '{"__proto__": 1}', 'accepted'],
    ['JsonObject', '[]', 'only a JSON object'],
    ['JsonObject', '{\n a: 1}', 'line 2, column 2: this is not valid JSON'],
    ['Mapping', 'version: 2\r\na: [b]\r\n', 'accepted'],
    ['Mapping', '{\n\t"links": []\n}', 'accepted'],
    ['Mapping', '- a', 'only a YAML or JSON mapping'],
    ['Mapping', 'a: [', 'the YAML is broken'],
  ] as const)('with the demand %s, data %j is: %s', (demands, networkData, outcome) => {
    expect(refusalOf([], { networkData, carrier: { demands }, format: 'Multipart' })).toContain(outcome);
  });
});

describe('MIME', () => {
  test('is the same bytes for the same parts', () => {
    const written = [
      'Content-Type: text/cloud-config; charset="utf-8"\nMerge-Type: list(append)+dict(no_replace,recurse_list,recurse_str)+str()\n\n#cloud-config\nfqdn: a\n',
      `Content-Type: text/x-shellscript; charset="utf-8"\nContent-Transfer-Encoding: base64\n\n${base64(script('é'))}`,
    ];
    const boundary = createHash('sha256').update(written.join('')).digest('hex').slice(0, 32);
    expect(textOf([config('fqdn: a'), script('é')])).toBe(multipart(written, boundary));
  });

  test('wraps one part when asked, when it came so, or when cloud-init would take it for MIME', () => {
    expect(payloadOf(script(), { format: 'Multipart' }).layers).toEqual(['mime']);
    expect(payloadOf(multipart([mimePart('text/plain', script())])).layers).toEqual(['mime']);
    expect(payloadOf(script('echo Mime-Version: 1.0')).layers).toEqual(['mime']);
    expect(payloadOf(script('#'.repeat(4096), 'echo Mime-Version: 1.0')).layers).toEqual([]);
  });

  test('keeps a part of an unknown type, with its name and headers', () => {
    const binary = Buffer.from([0xff, 0, 13, 10]);
    const delivered = textOf([
      script(),
      multipart([
        mimePart('application/node.eks.aws', 'a: 1\n'),
        encodedPart('image/x', binary, named('/a b'), 'X-A: 1'),
      ]),
    ]);
    expect(delivered).toContain(mimePart('application/node.eks.aws', 'a: 1\n'));
    expect(delivered).toContain(encodedPart('image/x', binary, named('/a b'), 'X-A: 1'));
  });

  test('cannot replace a value under a key that is not text', () => {
    expect(refusalOf([config('apt: {1: 1}'), config('apt: {1: 2}')])).toContain('part 2, line 2, column 7');
  });
});
