// Whoever can read a machine could test guesses at a short secret against its hash. So where a Secret both feeds a
// machine and delivers to it, all that is stored outside Secrets is keyed with something that only their readers know.
import { createHash, createHmac } from 'node:crypto';
import { digest } from '../../model/names.js';

/** The UIDs are those of Secrets, which are random and appear nowhere else. */
export const keyFrom = (uids: readonly string[]): string =>
  createHash('sha256')
    .update([...new Set(uids)].sort().join())
    .digest('hex')
    .slice(0, 32);

/** Says which key was used, and gives nothing of it away. */
export const fingerprintOf = (key: string): string => digest('fingerprint', key);

const keyed = (key: string, text: string) => createHmac('sha256', key).update(text).digest('hex');

export function opaqueHash(hash: string, key: string | undefined): string {
  return key === undefined ? hash : `v2:${keyed(key, hash).slice(0, 48)}${fingerprintOf(key)}`;
}

export const opaqueDigest = (plain: string, key: string | undefined): string =>
  key === undefined ? plain : keyed(key, plain).slice(0, 16);

/** Undefined for a `v1` hash, which has no key. */
export const fingerprintIn = (hash: string | undefined): string | undefined =>
  hash?.startsWith('v2:') ? hash.slice(-16) : undefined;
