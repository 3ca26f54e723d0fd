// A snippet holds user data for a virtual machine that is another resource. To the rollout, the two are one machine.
import type { Kind, SnippetUser } from '../kinds/index.js';
import type { Composite } from '../model/composite.js';
import { matchesGlob } from '../model/glob.js';
import { createdAt, isTerminating } from '../model/object.js';
import type { Value } from '../model/value.js';
import { whyBlocked } from '../rollout/change/policy.js';
import type { ManagedMachine } from '../rollout/machine.js';
import type { OwnResources } from '../rollout/store/own-resources.js';

interface Surroundings {
  readonly observed: ReadonlyMap<string, Value>;
  readonly own: OwnResources;
  readonly composite: Composite;
}

interface User extends SnippetUser {
  readonly live: Value | undefined;
}

/** Resources that one reconcile creates are seconds apart, in any order. */
const CREATED_TOGETHER_MS = 60_000;

function usersOf({ kind, body, xr }: ManagedMachine, observed: Surroundings['observed']): User[] {
  return (kind.snippet?.usersOf(body, xr) ?? []).map((user) => {
    const object = observed.get(user.name);
    return { ...user, live: object && !isTerminating(object) ? object : undefined };
  });
}

/** Makes a snippet wait for its virtual machines, obey their protections and take them along when it is replaced. */
export function withSnippetUsers(machine: ManagedMachine, around: Surroundings): ManagedMachine {
  const users = usersOf(machine, around.observed);
  if (users.length === 0) return machine;
  const { kind, entry, live, desired } = machine;
  const names = users.map(({ name }) => name);
  // A turn composes them again only once the new snippet is ready, so until then it must not wait for them.
  const areLeftOut = around.own.tickets.get(machine.name)?.ticket?.attachments !== undefined;
  const unready = areLeftOut ? undefined : users.find((it) => !it.live || !it.kind.ready(it.live));
  const isUploaded = live ? kind.ready(live) : around.composite.local && desired.status === 'Resolved';
  const obstacle = whyNotReplaced(machine, users);

  const withUsers: Kind = {
    ...kind,
    ready: (file) => kind.ready(file) && !unready,
    trouble: (file) => kind.trouble?.(file) ?? (unready && `${unready.name} is not ready`),
    blocks: (file, act, xr) => kind.blocks?.(file, act, xr) ?? (act === 'Delete' ? obstacle : undefined),
  };
  const replaceWith = [...new Set([...(entry.replaceWith ?? []), ...names])];
  return {
    ...machine,
    kind: withUsers,
    entry: obstacle === undefined ? { ...entry, replaceWith } : entry,
    bootsOthers: names,
    withholds: isUploaded ? [] : names.filter((name) => !around.observed.has(name)),
  };
}

function whyNotReplaced(machine: ManagedMachine, users: readonly User[]): string | undefined {
  const { onChange, replaceWith } = machine.entry;
  if (onChange !== 'Replace')
    return 'onChange is not Replace, which also replaces the machine that boots from it';
  const isListed = ({ name }: User) => replaceWith?.some((pattern) => matchesGlob(pattern, name));
  if (users.length > 1 && !users.every(isListed))
    return `${users.length} machines boot from it and would go down together, and replaceWith does not list them`;
  for (const { name, body, kind, live } of users) {
    const why = live && whyBlocked({ ...machine, body, kind }, live, 'Delete');
    if (why !== undefined) return `${name} boots from it, and ${why}`;
  }
  return undefined;
}

/** A snippet that is deleted by hand comes back with the newest content, and its virtual machine does not. */
export function olderUserWarning(machine: ManagedMachine, observed: Surroundings['observed']) {
  const file = machine.live;
  const older = usersOf(machine, observed).find(
    ({ live }) => file && live && createdAt(file) - createdAt(live) > CREATED_TOGETHER_MS,
  );
  return (
    older &&
    `${older.name} boots from it but is older, so it may run earlier user data. It gets this one when it is created again.`
  );
}
