// Hostile text and bytes in files, paths, lists and maps, read back in the guest and by Ignition's validator.
import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { hostileBytes, hostileFileName, hostileJson } from '../content/arbitraries.js';
import {
  config,
  fileOf,
  ignitionOf,
  jinja,
  listOrMap,
  payloadOf,
  textOf,
  trusted,
} from '../content/recipes.js';
import { complaintsOf, readEach } from './support/cloud-init.js';
import { boot } from './support/guest.js';
import { program } from './support/programs.js';

const FILES = fc.sample(fc.tuple(hostileFileName, hostileBytes), { seed: 1, numRuns: 55 });
const COLLECTIONS = fc.sample(hostileJson, { seed: 1, numRuns: 150 });

const OWNERS = ['root:root', 'app:app', 'root:app'];
const files = FILES.map(([name, bytes], index) => ({
  path: `/srv/${index}/${name}`,
  bytes,
  mode: index % 2 ? '0600' : '0755',
  owner: OWNERS[index % OWNERS.length],
}));
const fileParts = files.map(({ bytes, mode, owner }, index) => ({
  ...fileOf(`/srv/${index}/((values.name${index}))`, bytes, { permissions: mode, owner }),
  template: false,
}));
const names = Object.fromEntries(FILES.map(([name], index) => [`name${index}`, trusted(name)]));

test('the guest gets every file, list and map exactly', async () => {
  const keys = ['ssh-ed25519 AAAA no: #comment', 'ssh-ed25519 BBBB $(id) "é"'];
  const parts = [
    config(
      'users:',
      '- name: app',
      '  ssh_authorized_keys: ((values.keys))',
      'write_files: [{path: /srv/first, content: a}]',
    ),
    ...fileParts,
    fileOf('/srv/all.json', '{"all": ((values.all))}'),
    config('runcmd:', '- printf %s ((values.all | json | quote)) >/srv/printed'),
  ];
  const values = { ...names, keys: listOrMap(keys), all: listOrMap(COLLECTIONS) };
  const guest = await boot(payloadOf(parts, { values }).bytes);

  expect([...guest.errors, ...guest.warnings]).toEqual([]);
  for (const { path, ...expected } of files)
    expect({ path, ...guest.file(path) }).toMatchObject({ path, ...expected });
  expect(guest.file('/srv/first')?.text).toBe('a');
  expect(guest.users.app.authorizedKeys.toSorted()).toEqual(keys);
  expect(JSON.parse(guest.file('/srv/all.json')!.text)).toEqual({ all: COLLECTIONS });
  expect(JSON.parse(guest.file('/srv/printed')!.text)).toEqual(COLLECTIONS);
});

test.each([
  ['a cloud-config', config('v: ((values.a))', 'w: [((values.a))]')],
  ['a jinja template', jinja(config('v: ((values.a))', 'w:', '- ((values.a))'))],
])('cloud-init reads back a list or map in %s', (_, template) => {
  const reports = readEach(COLLECTIONS, (a) => payloadOf(template, { values: { a: listOrMap(a) } }).bytes);
  for (const [a, report] of reports)
    expect([report.config, complaintsOf(report)]).toEqual([{ v: a, w: [a] }, []]);
});

/** What Ignition's own validator says of a config. It prints nothing for a good one. */
function validate(text: string) {
  const { status, stdout, stderr } = spawnSync(program('ignition-validate'), ['-'], {
    input: text,
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

test('Ignition accepts the joined config and each config in it, and they hold the same bytes', () => {
  const keys = [...new Set(FILES.map(([name]) => name))];
  const users = ignitionOf(
    { passwd: { users: [{ name: 'core', sshAuthorizedKeys: '((values.keys))' }] } },
    '3.3.0',
  );
  const units = ignitionOf({ systemd: { units: [{ name: 'a.service', enabled: false }] } }, '3.0.0');
  const text = textOf([users, ...fileParts, units], { values: { ...names, keys: listOrMap(keys) } });

  const { ignition, storage } = JSON.parse(text);
  const decoded = ({ source }) => Buffer.from(source.replace('data:;base64,', ''), 'base64');
  const merged = ignition.config.merge.map((it) => decoded(it).toString());
  for (const it of [text, ...merged]) expect(validate(it)).toEqual({ status: 0, output: '' });
  expect(validate(text.replace('"/srv/0/', '"srv/0/')).status).toBe(1);

  expect(JSON.parse(merged[0]).passwd.users[0].sshAuthorizedKeys).toEqual(keys);
  expect(merged[1]).toBe(units);
  expect(storage.files.map(({ path, contents }) => [path, decoded(contents)])).toEqual(
    files.map(({ path, bytes }) => [path, bytes]),
  );
});
