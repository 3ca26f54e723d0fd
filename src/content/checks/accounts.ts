// The checks of users, groups and owners. Any part may create an account that another relies on.
import type { Severity } from '../diagnostics/inspection.js';
import { LOSES_FILES } from './settings/modules.js';
import { words } from './settings/rules.js';
import { ANY_USER, type PartSummary, type UserSummary } from './summary.js';

/** One cloud-config among a machine's parts. */
export interface SummarisedPart extends PartSummary {
  /** False where jinja statements or a merge rule of its own decide what the part adds. */
  readonly isCertain: boolean;
  /** `involves` picks out the other parts that bring the finding about. */
  report(severity: Severity, start: number, detail: string, involves?: (part: PartSummary) => boolean): void;
}

/** Debian and Ubuntu have a group of each of these names, and no user. */
const GROUPS_ONLY = new Set(
  words(`adm audio cdrom dialout dip disk fax floppy kmem nogroup operator plugdev sasl shadow src staff sudo tape tty
  users utmp video voice`),
);
/** The other users and groups that common images have before cloud-init runs. */
const IN_IMAGES = new Set(
  words(`root daemon bin sys sync games man lp mail news uucp proxy www-data backup list irc nobody wheel admin syslog
  sshd netdev crontab systemd-network systemd-resolve systemd-journal systemd-timesync none -1`),
);
/** The users that every image has. */
const EXISTING_USERS = new Set(words('root daemon bin nobody'));
const PASSWORD_KEYS = ['passwd', 'hashed_passwd', 'plain_text_passwd'];
const FOR_DEFAULT_USER = new Map([
  ['ssh_authorized_keys', 'these keys go only to root, whose login most images disable'],
  ['password', 'this password is set for nobody'],
]);

/** What the machine's commands and scripts do, as far as that bears on accounts. */
interface Commands {
  /** A boothook or `bootcmd` adds users or groups. */
  readonly createsAccountsEarly: boolean;
  readonly changesOwners: boolean;
}

const hasUser = (name: string) => (part: PartSummary) => part.users.some((user) => user.name === name);

export function checkAccounts(
  parts: readonly SummarisedPart[],
  { createsAccountsEarly, changesOwners }: Commands,
): void {
  checkRepeatedUsers(parts);
  checkLockedPasswords(parts);
  checkDefaultUser(parts);
  if (createsAccountsEarly) return;
  checkGroupNames(parts);
  checkOwners(parts);
  if (!changesOwners) checkHomes(parts);
}

/** Lists of users are appended, and of two entries with one name cloud-init keeps the first value of each key. */
function checkRepeatedUsers(parts: readonly SummarisedPart[]): void {
  const keysByUser = new Map<string, Set<string>>();
  for (const part of parts.filter(({ isCertain }) => isCertain)) {
    for (const { name, keys } of part.users) {
      const earlier = keysByUser.get(name) ?? new Set();
      const lost = keys.find((key) => earlier.has(key.name));
      if (lost) {
        part.report(
          'warning',
          lost.start,
          "an earlier entry for this user sets this too, and cloud-init keeps only the first entry's value, even of a list of keys; give the user one entry",
          hasUser(name),
        );
      }
      for (const key of keys) earlier.add(key.name);
      keysByUser.set(name, earlier);
    }
  }
}

function checkLockedPasswords(parts: readonly SummarisedPart[]): void {
  const decidesLock = ({ keys }: UserSummary) => keys.some(({ name }) => name === 'lock_passwd');
  const settled = new Set(
    parts.flatMap(({ users, passwordChanges }) => [
      ...users.filter(decidesLock).map(({ name }) => name),
      ...passwordChanges,
    ]),
  );
  for (const part of parts) {
    for (const { name: user, keys } of part.users) {
      const password = keys.find(({ name }) => PASSWORD_KEYS.includes(name));
      if (password?.name === 'passwd' && EXISTING_USERS.has(user)) {
        const fix = 'write hashed_passwd instead, with "lock_passwd: false"';
        part.report('warning', password.start, `passwd is not applied to a user who exists already; ${fix}`);
        continue;
      }
      if (!password || settled.has(user) || settled.has(ANY_USER)) continue;
      const detail = 'cloud-init locks this password, so it cannot be used; add "lock_passwd: false"';
      part.report('warning', password.start, detail);
    }
  }
}

/** Setting `users` replaces the image's own list, which is what creates its default user. */
function checkDefaultUser(parts: readonly SummarisedPart[]): void {
  const sets = (key: string) => parts.some(({ keys }) => keys.some(({ name }) => name === key));
  const mayHaveDefault = ({ users, hasUnknownUsers }: PartSummary) =>
    hasUnknownUsers || users.some(({ name }) => name === 'default');
  if (!sets('users') || sets('user') || parts.some(mayHaveDefault)) return;

  const rootTakesKeys = parts.some(({ allowsRootLogin }) => allowsRootLogin);
  for (const part of parts) {
    for (const { name, start } of part.keys) {
      const result = FOR_DEFAULT_USER.get(name);
      if (result === undefined || (name === 'ssh_authorized_keys' && rootTakesKeys)) continue;
      const fix = 'add "- default" to users, or give the setting to one of the users';
      part.report('warning', start, `users leaves out the default user, so ${result}; ${fix}`, ({ keys }) =>
        keys.some((key) => key.name === 'users'),
      );
    }
  }
}

/** useradd refuses to create a user's own group when a group has that name already. */
function checkGroupNames(parts: readonly SummarisedPart[]): void {
  const created = new Set(parts.flatMap(({ groups }) => groups));
  const existing = new Set(['default', 'root']);
  const result =
    'so useradd fails and no later user is created; set primary_group to that group, or rename the user';
  for (const part of parts) {
    for (const { name, start, groups, getsOwnGroup } of part.users) {
      // cloud-init creates the groups that a user lists before it creates the user.
      for (const group of groups) created.add(group);
      if (existing.has(name)) continue;
      existing.add(name);
      if (!getsOwnGroup) continue;
      if (GROUPS_ONLY.has(name)) {
        part.report('warning', start, `Debian and Ubuntu have a group with this user's name, ${result}`);
      } else if (created.has(name) && !IN_IMAGES.has(name)) {
        const severity = part.isCertain ? 'warning' : 'note';
        part.report(
          severity,
          start,
          `this config first creates a group with this user's name, ${result}`,
          (other) => accountsOf(other).includes(name),
        );
      } else if (name === 'admin') {
        part.report('note', start, `Ubuntu has a group with this user's name, ${result}`);
      }
    }
  }
}

/** Files are written before users are created and before packages are installed. */
function checkOwners(parts: readonly SummarisedPart[]): void {
  const createdLater = new Set(parts.flatMap(accountsOf));
  const fix = 'add "defer: true"';
  for (const part of parts) {
    for (const { name: owner, start } of part.earlyOwners) {
      const names = owner.split(':', 2).map((name) => name.trim());
      const absent = names.filter((name) => name !== '' && !IN_IMAGES.has(name) && !GROUPS_ONLY.has(name));
      if (absent.some((name) => createdLater.has(name))) {
        part.report(
          'warning',
          start,
          `this owner is created only after files are written, so ${LOSES_FILES}; ${fix}`,
          (other) => accountsOf(other).some((name) => absent.includes(name)),
        );
      } else if (absent.length > 0) {
        part.report('note', start, `unless the image already has this owner, ${LOSES_FILES}; ${fix}`);
      }
    }
  }
}

/** useradd leaves a home that exists as it is, and so does not give it to the user. */
function checkHomes(parts: readonly SummarisedPart[]): void {
  const homes = new Set(parts.flatMap(({ users }) => users.map(({ home }) => home)));
  const result = 'root will own the home, and the user cannot write in it; add "defer: true"';
  for (const part of parts) {
    for (const { name, start } of part.earlyHomes) {
      const createsIt = ({ users }: PartSummary) => users.some(({ home }) => home === name);
      if (!homes.has(name)) part.report('note', start, `unless the image already has this home, ${result}`);
      else
        part.report(
          'warning',
          start,
          `files are written before this user is created, so ${result}`,
          createsIt,
        );
    }
  }
}

function accountsOf({ users, groups }: PartSummary): string[] {
  return [...groups, ...users.flatMap((user) => [user.name, ...user.groups])];
}
