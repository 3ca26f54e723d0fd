import { describe, expect, test } from '@jest/globals';
import { config, contentOf, jinja, mimePart, multipart, named, script, textOf } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';

const runcmd = (...entries: string[]) => config('runcmd:', ...entries.map((entry) => `- ${entry}`));

describe("a part's own merge rule", () => {
  const BASE = config('ntp: {servers: [canary]}');
  const withRule = (rule: string) => config(`merge_how: ${rule}`, 'ntp: {servers: [b]}');

  test.each([
    [
      '[{name: list, settings: [append]}, {name: dict, settings: [no_replace, recurse_dict]}]',
      'drops this list',
    ],
    ['list(no_replace)+dict(recurse_list)', 'drops this list'],
    ['list(append)+dict(replace,recurse_list)', "drops an earlier part's list"],
    ['list()+dict(recurse_array)', 'overwrites the first items'],
  ])('%s is a warning for both parts, and for no other', (rule, warning) => {
    const parts = [BASE, config('hostname: a'), withRule(rule)];
    expect(findingsOf(parts)).toEqual(oneWarning(warning));
    expect(contentOf(parts).warnedParts).toEqual(['part 1', 'part 3']);
    expect(findingsOf(parts.slice(1))).toEqual([]);
  });

  test.each([
    '[{name: list, settings: [append]}, {name: dict, settings: [no_replace, recurse_list]}]',
    '[[list, prepend], [dict, recurse_array]]',
    'dict(recurse_list)',
  ])('%s keeps both lists', (rule) => {
    expect(findingsOf([BASE, withRule(rule)])).toEqual([]);
  });

  test('counts in a MIME header too', () => {
    const later = multipart([
      mimePart('text/cloud-config', 'ntp: {servers: [b]}', 'Merge-Type: dict(recurse_list)'),
    ]);
    expect(findingsOf([BASE, later])).toEqual(oneWarning('drops this list'));
  });
});

describe('an exit in runcmd', () => {
  test.each(['exit 0', 'canary; exit $?', 'exec canary', '[exit, 0]'])(
    '%j before a later part is a warning',
    (line) => {
      const parts = [runcmd(line), runcmd('b')];
      expect(findingsOf(parts)).toEqual(oneWarning("skips a later part's commands"));
      expect(contentOf(parts).warnedParts).toEqual(['part 1', 'part 2']);
      expect(findingsOf(parts.toReversed())).toEqual([]);
    },
  );

  test('that depends on a condition is a note', () => {
    expect(findingsOf([runcmd('test -f a && exit 0'), runcmd('b')])).toEqual(oneNote('may skip'));
  });

  test.each(['a || exit 1', 'a || exit', '(a; exit 0)', 'exec >log', 'f() { exit 0; }'])(
    '%j is no finding',
    (line) => {
      expect(findingsOf([runcmd(line), runcmd('b')])).toEqual([]);
    },
  );
});

test("a script gets a note only if it runs before an earlier part's runcmd", () => {
  expect(findingsOf([runcmd('a'), script('b')])).toEqual(oneNote("before an earlier part's runcmd"));
  expect(findingsOf([script('b'), runcmd('a')])).toEqual([]);
  expect(
    findingsOf([runcmd('a'), multipart([mimePart('text/x-shellscript', script(), named('setup'))])]),
  ).toEqual([]);
});

describe('where a hook judges the boot', () => {
  const guards = (parts: string[], failFast = true) =>
    textOf(parts, { failFast }).split('(exit $?)').length - 1;

  test("a guard goes between each two parts' commands, and the hash stays", () => {
    const parts = [
      config('runcmd: [a]', 'bootcmd: [a]'),
      config('hostname: a'),
      runcmd('b'),
      config('bootcmd: [c]'),
    ];
    expect([guards(parts), guards(parts, false)]).toEqual([2, 0]);
    const [judged, plain] = [true, false].map((failFast) => contentOf(parts, { failFast }));
    expect([judged.hash, judged.digests]).toEqual([plain.hash, plain.digests]);
  });

  test('a jinja template gets one too', () => {
    expect(guards([runcmd('a'), jinja(config('{% if a %}', 'runcmd: [b]', '{% endif %}'))])).toBe(1);
  });

  test.each([
    ['one part has commands', [runcmd('a'), config('hostname: a')]],
    ['a here-document spans the parts', [runcmd('cat <<E'), runcmd('E')]],
    [
      'a patch counts the commands',
      [runcmd('a'), runcmd('b'), '#cloud-config-jsonp\n[{"op":"remove","path":"/runcmd/1"}]'],
    ],
  ])('there is none if %s', (_, parts) => {
    expect(guards(parts)).toBe(0);
  });

  test('a note says that only the last command counts, unless set -e is there', () => {
    expect(findingsOf(runcmd('a', 'b'), { failFast: true })).toEqual(oneNote('set -e'));
    expect(findingsOf([runcmd('set -eu'), runcmd('a', 'b')], { failFast: true })).toEqual([]);
  });
});
