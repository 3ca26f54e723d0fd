import { createHash } from 'node:crypto';

// Names that are stored in clusters. A later release must make and read the same ones.

export const API_GROUP = 'userdata.fn.crossplane.io';

export const APPROVE_ANNOTATION = `${API_GROUP}/approve`;
export const SKIP_WAVES_ANNOTATION = `${API_GROUP}/skip-waves`;
export const REBUILD_ANNOTATION = `${API_GROUP}/rebuild`;
export const OUTDATED_LABEL = `${API_GROUP}/outdated`;
export const EXTERNAL_NAME_ANNOTATION = 'crossplane.io/external-name';

export const READY_CONDITION = 'UserDataReady';
export const CURRENT_CONDITION = 'UserDataCurrent';
export const STALLED_CONDITION = 'UserDataStalled';

/** A short, label-safe digest of several pieces, none of which can run into the next. */
export function digest(...pieces: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(`${Buffer.byteLength(piece)}:`).update(piece);
  return hash.digest('hex').slice(0, 16);
}

/** Names an object that the function composes for a machine. The digest alone makes it unique. */
export function composedName(machine: string, suffix: string): string {
  const readable =
    machine
      .toLowerCase()
      .slice(0, 28)
      .match(/[a-z0-9]+/g) ?? [];
  return ['userdata', ...readable, suffix].join('-');
}
