// A tenant's value may not add a line, such as another setting, to text that nothing escapes.
import { describe, expect, test } from '@jest/globals';
import { CANARY } from './mistakes.js';
import { config, fileOf, ignitionOf, type Options, type PartInput, refusalOf, textOf } from './recipes.js';

const V = '((values.v))';
const TWO_LINES = `a = ${CANARY}\nadmin = true`;
const written = (...lines: string[]) =>
  config('write_files:', '- path: /etc/app.conf', '  content: |', ...lines.map((line) => `    ${line}`));
const ignitionFile = (source: string) =>
  ignitionOf({ storage: { files: [{ path: '/a', contents: { source } }] } });
const unit = (contents: string) => ignitionOf({ systemd: { units: [{ name: 'a.service', contents }] } });

const SHARED_LINES: [string, PartInput, Options?][] = [
  ['a file', fileOf('/etc/app.conf', `name = ${V}\n`)],
  ['a file, before other text', fileOf('/etc/hosts', `${V} web\n`)],
  ['a file, beside another placeholder', fileOf('/etc/app.conf', `((machine.name))${V}\n`)],
  ["a file's path", fileOf(`/etc/${V}`, 'a')],
  ['write_files', written('[app]', `name = ${V}`)],
  ['a block whose lines YAML folds', written('name =', V).replace('|', '>')],
  ['a part of a YAML string', config(`final_message: hello ${V}`)],
  ['a systemd unit in Ignition', unit(`[Service]\nUser=${V}\n`)],
  ['Opaque text', `name = ${V}\n`, { format: 'Opaque' }],
];

describe.each(SHARED_LINES)('in %s', (_, part, options = {}) => {
  test('a line break is refused', () => {
    const refusal = refusalOf(part, { ...options, values: { v: TWO_LINES } });
    expect(refusal).toMatch(
      /^InvalidContent: .*line \d+, column \d+: the value of values.v holds a line break/,
    );
    expect(refusal).not.toContain(CANARY);
  });

  test("one line is taken, and so are the lines of a value that the XR's author cannot choose", () => {
    for (const v of ['one line', { bytes: TWO_LINES, isTrusted: true }])
      expect(refusalOf(part, { ...options, values: { v } })).toBe('accepted');
  });
});

test.each(['\r', '\v', '\f', '\x85', '\u2028', '\u2029'])('%j is a line break too', (end) => {
  expect(refusalOf(written(`name = ${V}`), { values: { v: `a${end}b` } })).toContain('line break');
});

test.each([
  ['alone on its line', fileOf('/etc/ca.pem', `# CA\r\n  ${V} \r\n# end\r\n`)],
  ['alone on a line of a block', written('# CA', `  ${V}`)],
  ['alone on a line of a JSON string', unit(`[Service]\n${V}\n`)],
  ['a whole YAML value', config(`final_message: ${V}`)],
  ['a whole JSON value', unit(V)],
  ['in a YAML comment, where it is escaped', config(`hostname: a # ${V}`)],
  ...['json', 'quote', 'base64'].map((filter): [string, PartInput] => [
    `filtered by ${filter}`,
    written(`name = ((values.v | ${filter}))`),
  ]),
] as [string, PartInput][])('a line break is taken where the placeholder is %s', (_, part) => {
  expect(refusalOf(part, { values: { v: TWO_LINES } })).toBe('accepted');
});

test('in a data URL, the escape of a line break counts as one', () => {
  for (const v of ['a%0Aadmin', 'a%0dadmin', 'a%0'])
    expect(refusalOf(ignitionFile(`data:,name=${V}A`), { values: { v } })).toContain('line break');
  for (const source of [`data:,${V}`, `data:,a%0A${V}%0Ab`])
    expect(textOf(ignitionFile(source), { values: { v: 'x%0Ay' } })).toContain('x%0Ay');
  expect(textOf(ignitionFile(`data:,name=${V}`), { values: { v: 'x%20y' } })).toContain('name=x%20y');
});
