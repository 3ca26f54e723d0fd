// The neighbours of the mistakes that guest-failures.ts shows in the guest.
import { expect, test } from '@jest/globals';
import { config, contentOf, fileOf, jinja, PUBLIC_KEY, script, textOf } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';

const keys = (key: string) =>
  config('users:', '- name: a', `  ssh_authorized_keys: [${JSON.stringify(key)}]`);
const inHome = (settings = '') => config(`write_files: [{path: /home/a/canary${settings}}]`);
const USER = config('users: [default, {name: a}]');

test.each([
  [keys(PUBLIC_KEY.slice(0, -8)), 'not a whole one'],
  [keys(PUBLIC_KEY.replace('ssh-ed25519 ', '')), 'not a public key'],
  [keys('~/.ssh/canary.pub'), 'not a public key'],
  [config('hostname: <%= canary %>'), 'ERB'],
  [config('fqdn: __CANARY__.example.org'), 'never rendered'],
  [config('hostname: "@@CANARY@@"'), 'never rendered'],
  [script("echo '${AWS::Region} canary'"), 'never rendered'],
  [jinja(script('{% if ds.meta_data.canary-id %}', '{% endif %}')), 'hyphen'],
])('%j is a warning', (source, warning) => {
  expect(findingsOf(source)).toEqual(oneWarning(warning));
});

test.each([
  ['a key with options and a comment', keys(`restrict,command="a b" ${PUBLIC_KEY} a comment`)],
  ['a hyphen in a string', jinja(script("echo {{ ds.meta_data['local-hostname'] }} {{ v1.a -}}"))],
  ['a real subtraction', jinja(script('{% set b = 1 %}', 'echo {{ v1.a-b }} {{ v1.a-1 }} {{ v1.a-v1.b }}'))],
  ['a marker that a command replaces', script('sed -i s/__NAME__/a/ /etc/a')],
  ['a deferred file in a new home', [USER, inHome(', defer: true')]],
  ['a home that a command gives back', [USER, inHome(), config('runcmd: [chown -R a /home/a]')]],
  ["root's hashed_passwd", config('users: [{name: root, lock_passwd: false, hashed_passwd: $6$a$b}]')],
])('%s has no finding', (_, parts) => {
  expect(findingsOf(parts)).toEqual([]);
});

test('a file in a new home names the part that creates the user too, and is otherwise a note', () => {
  expect(contentOf([USER, config('hostname: a'), inHome()]).warnedParts).toEqual(['part 1', 'part 3']);
  expect(findingsOf(inHome())).toEqual(oneNote('unless the image already has this home'));
});

test('a part with "file" waits for the home by itself', () => {
  expect(textOf(fileOf('/home/a/b', 'c'))).toContain('"defer":true');
  expect(textOf(fileOf('/etc/b', 'c'))).not.toContain('defer');
});

test('a password that a value may unlock is not called locked', () => {
  const source = config('users: [{name: a, passwd: $6$a$b}]', 'chpasswd: {list: ((values.a))}');
  expect(findingsOf(source, { values: { a: 'a:b' } })).toEqual([]);
});

test('a boothook in a jinja template is a note', () => {
  expect(findingsOf(jinja(`#cloud-boothook\n${script('true')}`))).toEqual(oneNote('older cloud-init'));
});

test.each([
  'version: 2\nethernets:\n  a:\n    match:\n      name: canary\n      dhcp4: true\n',
  'version: 2\nethernets:\n  a:\n    routes: [{to: default}]\n    via: 192.0.2.1\n',
  'version: 1\nconfig:\n- {type: physical, name: a, dns_nameservers: [192.0.2.1]}\n',
  'version: 1\nconfig:\n- {type: physical, name: a, subnets: [{type: static}], address: 192.0.2.5/24}\n',
])('a network key at the wrong level is a warning in %j', (networkData) => {
  expect(findingsOf([], { networkData })).toEqual(oneWarning('indent'));
});
