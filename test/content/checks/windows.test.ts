import { describe, expect, test } from '@jest/globals';
import type { Carrier } from '../../../src/model/recipe.js';
import { config, contentOf, mimePart, multipart, named, payloadOf, refusalOf, textOf } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';

const EC2: Partial<Carrier> = { windowsAgent: 'EC2Launch' };
const CLOUDBASE: Partial<Carrier> = { windowsAgent: 'cloudbase-init' };
const PLAIN: Partial<Carrier> = { plainScript: 'PowerShell' };
const tagged = (script: string) => `<powershell>\n${script}\n</powershell>\n`;
const TASKS = 'version: 1.1\ntasks:\n- task: executeScript\n  inputs:\n  - content: canary\n';
const IN_MIME = multipart([mimePart('text/x-shellscript', tagged('canary'), named('a.ps1'))]);

test.each([
  ['a blank line before the header', '\n#ps1\ncanary', CLOUDBASE, 'very first line'],
  ['a header in capitals', '#PS1\ncanary', {}, 'very first line'],
  ['an unknown header', '#ps1_native\ncanary', CLOUDBASE, 'very first line'],
  ['a tag that is not closed', '<powershell>\ncanary', EC2, 'never closed'],
  ['a tag in capitals', '<PowerShell>canary</PowerShell>', CLOUDBASE, 'finds no script'],
  ['MIME on EC2', IN_MIME, EC2, 'runs none of these scripts'],
  ['MIME where nothing reads it', IN_MIME, { windowsScriptAdvice: 'add an extension' }, 'add an extension'],
  ["EC2Launch's YAML elsewhere", TASKS, CLOUDBASE, 'only images on EC2'],
  ['a task without its name', `${TASKS}- inputs: []\n`, EC2, 'must have task'],
  ['tags in a field that is run as it is', tagged('canary'), PLAIN, 'no tags or header'],
  ['a cloud-config there', config('hostname: a'), PLAIN, 'no tags or header'],
])('%s is a warning', (_, source, carrier, warning) => {
  expect(findingsOf(source, { carrier })).toEqual(oneWarning(warning));
});

test("cloudbase-init's header on EC2 is a note", () => {
  expect(findingsOf('#ps1_sysnative\ncanary', { carrier: EC2 })).toEqual(oneNote('<powershell>'));
});

test.each([
  ['#ps1_sysnative\r\ndir\r\n', CLOUDBASE],
  ['rem cmd\r\ndir', CLOUDBASE],
  [tagged('dir'), CLOUDBASE],
  [`${tagged('echo "<script>"')}<persist>true</persist>`, EC2],
  [TASKS, EC2],
  ['New-Item C:\\a.txt\r\n', PLAIN],
])('%j is delivered as it is, for Windows', (source, carrier) => {
  expect(findingsOf(source, { carrier })).toEqual([]);
  expect(payloadOf(source, { carrier })).toMatchObject({ bytes: Buffer.from(source), agent: 'Windows' });
});

describe.each([
  ["EC2Launch's YAML", TASKS, EC2],
  ['a plain script', 'dir\necho canary\n', PLAIN],
])('%s', (_, source, carrier) => {
  test('has the same hash when it is saved on Windows', () => {
    const saved = `\uFEFF${source.replaceAll('\n', '\r\n')}`;
    expect(contentOf(saved, { carrier }).hash).toBe(contentOf(source, { carrier }).hash);
  });

  test('takes no value that PowerShell would run', () => {
    const template = source.replace('canary', '((values.a))');
    expect(refusalOf(template, { carrier, values: { a: 'a;b' } })).toContain('metacharacter');
    expect(textOf(template, { carrier, values: { a: 'canary' } })).toBe(source);
  });
});

describe('several scripts', () => {
  test.each([
    [['<powershell>a</powershell>', '<powershell>b</powershell>'], EC2, '<powershell>a\r\nb</powershell>'],
    [['#ps1\na', '#ps1\r\nb'], CLOUDBASE, '#ps1\na\r\nb'],
    [['a', 'b'], PLAIN, 'a\r\nb'],
  ])('%j become one', (parts, carrier, joined) => {
    expect(textOf(parts, { carrier })).toBe(joined);
  });

  test.each([
    ['only one persists', `${tagged('b')}<persist>true</persist>`, 'make them alike'],
    ['one is a batch file', '<script>b</script>', 'make them alike'],
    ['one is YAML', TASKS, 'make them alike'],
    ['a later one has parameters', tagged('param($a)'), 'must come first'],
  ])('are refused if %s', (_, later, refusal) => {
    expect(refusalOf([tagged('a'), later], { carrier: EC2 })).toContain(refusal);
  });

  test('get a warning if one ends with exit before another', () => {
    const parts = [tagged('canary\nexit 0'), tagged('b')];
    expect(findingsOf(parts, { carrier: EC2 })).toEqual(oneWarning('skips the later parts'));
    expect(findingsOf(parts.toReversed(), { carrier: EC2 })).toEqual([]);
  });
});
