import type { CommandList } from '../template/commands.js';
import { hasPlaceholder } from '../template/placeholders.js';
import { field, isNull, isTrue, itemsOf, textOf, type YamlMapping, type YamlNode } from '../yaml/nodes.js';
import { commandWords } from './commands.js';
import type { Reporter } from './reporter.js';
import { CLOUD_CONFIG_KEYS } from './settings/modules.js';
import type { Finding } from './shell.js';

/** The few facts about one cloud-config that the checks across parts need. Each `start` is an offset in its text. */
export interface PartSummary {
  /** The top-level keys that cloud-init knows. */
  readonly keys: readonly Mention[];
  readonly gaps: readonly Gap[];
  readonly users: readonly UserSummary[];
  /** The users list has something in it whose name cannot be known before boot. */
  readonly hasUnknownUsers: boolean;
  readonly groups: readonly string[];
  /** The owners of the files that are written before users are created, as `user:group`. */
  readonly earlyOwners: readonly Mention[];
  /** The homes that such files of root's are written into, as `/home/name`. */
  readonly earlyHomes: readonly Mention[];
  /** The users whose password `chpasswd` sets. `ANY_USER` is among them if a value names some. */
  readonly passwordChanges: readonly string[];
  readonly allowsRootLogin: boolean;
  /** A `bootcmd` creates users or groups, which happens before files are written. */
  readonly createsAccountsEarly: boolean;
  readonly commands: Readonly<Partial<Record<CommandList, CommandSummary | undefined>>>;
}

/** What one part adds to the script of `runcmd` or `bootcmd`. */
export interface CommandSummary {
  readonly script: string;
  readonly start: number;
  /** By itself it is not a whole script. */
  readonly isOpen: boolean;
  readonly findings: readonly Finding[];
  readonly exit?: number | undefined;
  readonly possibleExit?: number | undefined;
}

export interface Mention {
  readonly name: string;
  readonly start: number;
}

/** A warning that holds only if no other part sets the same top-level key. */
export interface Gap {
  readonly key: string;
  readonly start: number;
  readonly detail: string;
}

export interface UserSummary extends Mention {
  /** The keys that the entry sets, other than its name, with underscores for dashes. */
  readonly keys: readonly Mention[];
  readonly groups: readonly string[];
  /** useradd also creates a group with the user's name. */
  readonly getsOwnGroup: boolean;
  /** The home that useradd creates, if that is known. */
  readonly home: string | undefined;
}

export const ANY_USER = '*';

export const CREATES_ACCOUNTS = /\b(useradd|adduser|groupadd|addgroup|systemd-sysusers)\b/;

/** Summaries are cached, and read again for every machine, so one may hold only this many names. */
const MAX_NAMES = 1000;

export function summarise(
  root: YamlMapping,
  gaps: readonly Gap[],
  commands: PartSummary['commands'],
  reporter: Reporter,
): PartSummary {
  const disableRoot = field(root, 'disable_root');
  return {
    keys: keysOf(root).filter(({ name }) => CLOUD_CONFIG_KEYS.keys.has(name)),
    gaps,
    commands,
    ...new AccountReader(reporter).read(root),
    allowsRootLogin: disableRoot !== undefined && !isTrue(disableRoot),
    createsAccountsEarly: commandWords(root, 'bootcmd').some(({ value }) => CREATES_ACCOUNTS.test(value)),
  };
}

/** The items of `users`, or that value itself where it is not a list. */
export function userEntries(root: YamlNode): readonly YamlNode[] {
  const users = field(root, 'users');
  if (!users) return [];
  return users.kind === 'list' ? users.items : [users];
}

function keysOf({ entries }: YamlMapping): Mention[] {
  return Array.from(entries.values(), ({ key }) => ({ name: key.value, start: key.start }));
}

type Accounts = Pick<
  PartSummary,
  'users' | 'hasUnknownUsers' | 'groups' | 'earlyOwners' | 'earlyHomes' | 'passwordChanges'
>;

const TOO_MANY: Accounts = {
  users: [],
  hasUnknownUsers: true,
  groups: [],
  earlyOwners: [],
  earlyHomes: [],
  passwordChanges: [],
};

/** Collects the names of users and groups from wherever a cloud-config mentions them. */
class AccountReader {
  #namesLeft = MAX_NAMES;

  constructor(private readonly reporter: Reporter) {}

  read(root: YamlMapping): Accounts {
    const users = userEntries(root).map((entry) => this.#users(entry));
    const accounts = {
      users: users.flatMap((found) => found ?? []),
      hasUnknownUsers: users.includes(undefined),
      groups: this.#names(field(root, 'groups')),
      earlyOwners: itemsOf(field(root, 'write_files')).flatMap((file) => this.#earlyOwner(file)),
      earlyHomes: this.#earlyHomes(itemsOf(field(root, 'write_files'))),
      passwordChanges: this.#passwordChanges(field(root, 'chpasswd')),
    };
    return this.#namesLeft > 0 ? accounts : TOO_MANY;
  }

  /** Undefined where the name cannot be known. */
  #users(entry: YamlNode): UserSummary[] | undefined {
    const { reporter } = this;
    const { start } = entry;
    if (!reporter.isKnown(entry)) return undefined;
    if (entry.kind !== 'mapping') {
      return this.#names(entry).map((name) => ({
        name,
        start,
        keys: [],
        groups: [],
        getsOwnGroup: true,
        home: `/home/${name}`,
      }));
    }
    const [name] = this.#names(field(entry, 'name'));
    if (name === undefined) return undefined;

    // "*" and "!" are the usual way to say that an account has no password.
    const isUnset = (value: YamlNode) =>
      isNull(value) || ['', '*', '!', '!!'].includes(textOf(value) ?? 'set');
    const keys = [...entry.entries.values()]
      .filter(({ key, value }) => key.value !== 'name' && !isUnset(value))
      .map(({ key }) => ({ name: key.value.replaceAll('-', '_'), start: key.start }));
    const setting = (key: string) => field(entry, key) ?? field(entry, key.replaceAll('_', '-'));
    const [noGroup, createGroups] = [setting('no_user_group'), setting('create_groups')];
    const groups = createGroups && !isTrue(createGroups) ? [] : this.#names(setting('groups'));
    const getsOwnGroup = !setting('primary_group') && !(noGroup && isTrue(noGroup));
    const hasNoHome = [setting('system'), setting('no_create_home')].some((it) => it && isTrue(it));
    const home = setting('homedir') ? reporter.knownText(setting('homedir')) : `/home/${name}`;
    return [{ name, start, keys, groups, getsOwnGroup, home: hasNoHome ? undefined : home }];
  }

  /** cloud-init takes names as text with commas, as a list, or as the keys of a mapping. */
  #names(node: YamlNode | undefined): string[] {
    if (node?.kind === 'list') return node.items.flatMap((item) => this.#names(item));
    if (node?.kind === 'mapping') return [...node.entries.values()].flatMap(({ key }) => this.#names(key));
    return this.#split(this.reporter.knownText(node), ',');
  }

  #isDeferred(file: YamlNode): boolean {
    const defer = field(file, 'defer');
    return defer !== undefined && (isTrue(defer) || !this.reporter.isKnown(defer));
  }

  /** The first file in each. One with another owner is reported for that owner. */
  #earlyHomes(files: readonly YamlNode[]): Mention[] {
    const homes = new Map<string, Mention>();
    for (const file of files) {
      const path = field(file, 'path');
      const name = /^\/home\/[\w.-]{1,32}(?=\/)/.exec(textOf(path) ?? '')?.[0];
      const isRoots = /^root(:root)?$/.test(textOf(field(file, 'owner')) ?? 'root');
      if (!path || name === undefined || homes.has(name) || !isRoots || this.#isDeferred(file)) continue;
      homes.set(name, { name, start: path.start });
    }
    this.#namesLeft -= homes.size;
    return [...homes.values()];
  }

  #earlyOwner(file: YamlNode): Mention[] {
    const owner = field(file, 'owner');
    const name = this.reporter.knownText(owner);
    if (!owner || name === undefined || this.#isDeferred(file)) return [];
    this.#namesLeft--;
    return [{ name, start: owner.start }];
  }

  #passwordChanges(chpasswd: YamlNode | undefined): string[] {
    if (!chpasswd) return [];
    // The older form is lines of "name:password". A line is read even if its password is a placeholder.
    const list = field(chpasswd, 'list');
    const lines = [list, ...itemsOf(list)].flatMap((node) => this.#split(textOf(node), '\n'));
    const users = field(chpasswd, 'users');
    const nameNodes = itemsOf(users).map((user) => field(user, 'name') ?? user);
    const names = [
      ...nameNodes.flatMap((name) => this.#names(name)),
      ...lines.flatMap((line) => line.split(':', 1)),
    ];
    const hasUnknown = [chpasswd, users ?? chpasswd, ...nameNodes].some(
      (node) => !this.reporter.isKnown(node),
    );
    return hasUnknown || names.some(hasPlaceholder) ? [ANY_USER] : names;
  }

  #split(text: string | undefined, separator: string): string[] {
    const pieces = text?.split(separator, Math.max(0, this.#namesLeft)) ?? [];
    this.#namesLeft -= pieces.length;
    return pieces.map((piece) => piece.trim()).filter(Boolean);
  }
}
