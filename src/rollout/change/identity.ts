// How content is named outside Secrets: see `opaque.ts`.
import type { Entry } from '../../input/index.js';
import type { Kind } from '../../kinds/index.js';
import { CHANNELS } from '../../model/channel.js';
import type { Origin } from '../../sources/index.js';
import type { DesiredContent, ManagedMachine } from '../machine.js';
import { fingerprintIn, fingerprintOf, keyFrom, opaqueHash } from '../store/opaque.js';

export const isSecret = ({ kind }: Origin) => kind === 'Secret' || kind === 'Credentials';

/** An inline kind shows its content to the same readers anyway, and so does the Object round a Secret. */
const hidesContent = (kind: Kind) => kind.secretKeys !== undefined && !kind.wrapper;

/** Credentials come without their Secret's UID, so that of the XR's report stands in for it. */
export function needsReportForKey(kind: Kind, entry: Entry): boolean {
  return (
    hidesContent(kind) && CHANNELS.some((channel) => entry[channel]?.some((part) => part.credentialsRef))
  );
}

/** There are none in a local render, whose files have no UIDs. */
export function keysFor(kind: Kind, origins: readonly Origin[], reportUid: string | undefined) {
  const keyOf = (secrets: readonly Origin[]) => {
    const uids = secrets.flatMap((it) => (it.kind === 'Secret' ? it.uid : reportUid) ?? []);
    return uids.length > 0 ? keyFrom(uids) : undefined;
  };
  const secrets = hidesContent(kind) ? origins.filter(isSecret) : [];
  // A token's Secret is often made again. If it counted in the hash's key, that would undo every approval.
  return { key: keyOf(secrets.filter((it) => !it.ignoreChanges)), nameKey: keyOf(secrets) };
}

/** The key with this fingerprint. A source that is made again has a new UID, so earlier keys are kept too. */
export function findKey(
  { keys }: Pick<ManagedMachine, 'keys'>,
  { key }: DesiredContent,
  fingerprint: string,
): string | undefined {
  return [key, ...keys].find((it) => it !== undefined && fingerprintOf(it) === fingerprint);
}

/** Whether a stored hash stands for this content, under whichever key it was made. */
export function isHashOf(
  desired: DesiredContent,
  hash: string | undefined,
  machine: Pick<ManagedMachine, 'keys'>,
): boolean {
  // The usual case, which spares each machine a keyed hash.
  if (hash === desired.hash) return true;
  const fingerprint = fingerprintIn(hash);
  const key = fingerprint && findKey(machine, desired, fingerprint);
  return hash === opaqueHash(desired.content.hash, key);
}

/** The machine's hash can be compared with nothing, as after a restore that left out its composed Secret. */
export function hasLostKey(machine: ManagedMachine, desired: DesiredContent): boolean {
  const fingerprint = fingerprintIn(machine.annotations.hash);
  return fingerprint !== undefined && findKey(machine, desired, fingerprint) === undefined;
}
