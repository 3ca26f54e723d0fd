import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './processes.js';
import { projectRoot } from './programs.js';
import { scratchFolder } from './sandbox.js';

/** The run has no network, so npm installs from the cache that `npm ci` filled. Run that again on ENOTCACHED. */
export const offlineNpm = {
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

/** What a fresh clone would hold if all were committed: no node_modules and no dist. */
export async function copyCheckout() {
  const folder = scratchFolder('checkout');
  // An empty repository applies .gitignore as well as the project's own, which a source archive lacks.
  const empty = scratchFolder('empty-repository');
  await run('git', ['init', '--bare', empty]);
  const list = [`--git-dir=${empty}`, '--work-tree=.', 'ls-files', '-z', '--others', '--exclude-standard'];
  const files = (await run('git', list, { cwd: projectRoot })).split('\0').slice(0, -1);
  for (const file of files) cpSync(join(projectRoot, file), join(folder, file));
  return folder;
}
