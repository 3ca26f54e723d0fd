// Where a hook judges the boot, a later part's commands must not hide the failure of an earlier part's.
import { expect, test } from '@jest/globals';
import { config, payloadOf } from '../content/recipes.js';
import { boot } from './support/guest.js';

const commands = (command: string) => config(`bootcmd: ["${command}"]`, `runcmd: ["${command}"]`);
const TENANT = config('bootcmd: [touch /tenant-boot, exit 0]', 'runcmd: [touch /tenant-run, exit 0]');

async function outcomeOf(parts: string[], failFast: boolean) {
  const guest = await boot(payloadOf(parts, { failFast }).bytes);
  return {
    failed: ['bootcmd', 'runcmd'].filter((name) => guest.errors.some((error) => error.includes(name))),
    ran: ['/tenant-boot', '/tenant-run'].filter((path) => guest.file(path)),
  };
}

test.each([
  ['fails', 'false', true, { failed: ['bootcmd', 'runcmd'], ran: ['/tenant-boot'] }],
  ['fails with no hook', 'false', false, { failed: [], ran: ['/tenant-boot', '/tenant-run'] }],
  ['passes alone', 'false; true', true, { failed: [], ran: ['/tenant-boot', '/tenant-run'] }],
])("a baseline that %s, before a tenant's commands", async (_, command, failFast, outcome) => {
  expect(await outcomeOf([commands(command), TENANT], failFast)).toEqual(outcome);
});

test('a failing part that puts its commands first still fails', async () => {
  const first = `${commands('false')}merge_how: list(prepend)+dict(recurse_list)\n`;
  expect((await outcomeOf([TENANT, first], true)).failed).toEqual(['bootcmd', 'runcmd']);
});
