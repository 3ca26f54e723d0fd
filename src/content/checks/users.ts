import { field, itemsOf, type YamlNode } from '../yaml/nodes.js';
import type { Reporter } from './reporter.js';
import { checkAuthorizedKeys } from './ssh-keys.js';
import { userEntries } from './summary.js';

/** What crypt(3) takes: `$id$…`, a traditional hash of 13 characters, or a mark that there is no password. */
const HASH = /^(\$\w+[$,]|[./\w]{13}$|[*!]|$)/;

/** The checks of users and passwords that need only one part. The others are in accounts.ts. */
export function checkUsers(root: YamlNode, reporter: Reporter): void {
  for (const owner of [root, ...userEntries(root), field(root, 'user') ?? []].flat()) {
    checkAuthorizedKeys(owner, reporter);
  }
  const users = field(root, 'users');
  // A mapping is an old form in which each key is a user's name.
  if (users?.kind === 'mapping' && field(users, 'name')?.kind === 'scalar') {
    reporter.warn(
      users,
      'users must be a list, or cloud-init does not create this user; begin each user with "- "',
    );
    return;
  }
  const checkHash = (password: YamlNode | undefined, fix: string) => {
    if (!password || HASH.test(reporter.knownText(password) ?? '')) return;
    reporter.warn(
      password,
      `this must be a password's hash, or nobody can log in with it; hash it with mkpasswd, or ${fix}`,
    );
  };
  for (const user of [...userEntries(root), field(root, 'user') ?? []].flat()) {
    for (const key of ['passwd', 'hashed_passwd', 'hashed-passwd'])
      checkHash(field(user, key), 'use plain_text_passwd');
  }
  const chpasswd = field(root, 'chpasswd');
  for (const change of itemsOf(chpasswd && field(chpasswd, 'users'))) {
    const type = field(change, 'type');
    if (!type || reporter.knownText(type) === 'hash')
      checkHash(field(change, 'password'), 'set "type: text"');
  }
}
