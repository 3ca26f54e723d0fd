import { isDeepStrictEqual } from 'node:util';
import { reportsReady } from './machine-status.js';
import { type Manifest, resourceName } from './manifests.js';
import type { Change } from './watch.js';

export const isTerminating = (machine: Manifest) => machine.metadata.deletionTimestamp !== undefined;

export const isReady = (machine: Manifest) => !isTerminating(machine) && reportsReady(machine);

/** A machine and its successor have one place: the same name in the same XR's Composition. */
function place(machine: Manifest) {
  const owner = machine.metadata.ownerReferences?.find((reference: Manifest) => reference.controller);
  return owner ? `${owner.uid} ${resourceName(machine)}` : machine.metadata.uid;
}

/** What happened to the machines. Each list holds them as they were at that moment. */
export interface History {
  created: Manifest[];
  /** Their spec changed. */
  updated: Manifest[];
  /** Their deletion began. */
  deleted: Manifest[];
  /** They began while their predecessor was still there, or were given a new spec while terminating. */
  overlaps: Manifest[];
  /** The fewest that were ready at once. */
  minReady: number;
}

/** Follows the machines through a watch's events. */
export class Fleet {
  readonly #machines = new Map<string, Manifest>();
  history = this.#emptyHistory();

  get machines() {
    return [...this.#machines.values()];
  }

  byUid(uid: string) {
    return this.#machines.get(uid);
  }

  reset() {
    this.history = this.#emptyHistory();
  }

  /** What the provider itself fills in to a spec does not count as an update. */
  record(change: Change, machine: Manifest, isFilledIn = false) {
    const { history } = this;
    const { uid } = machine.metadata;
    const before = this.#machines.get(uid);

    if (!before) {
      history.created.push(machine);
      if (this.machines.some((other) => place(other) === place(machine))) history.overlaps.push(machine);
    } else if (!isFilledIn && !isDeepStrictEqual(before.spec, machine.spec)) {
      history.updated.push(machine);
      if (isTerminating(machine)) history.overlaps.push(machine);
    }
    const wasTerminating = before !== undefined && isTerminating(before);
    if (!wasTerminating && (change === 'DELETED' || isTerminating(machine))) history.deleted.push(machine);

    if (change === 'DELETED') this.#machines.delete(uid);
    else this.#machines.set(uid, machine);
    history.minReady = Math.min(history.minReady, this.machines.filter(isReady).length);
  }

  #emptyHistory(): History {
    return {
      created: [],
      updated: [],
      deleted: [],
      overlaps: [],
      minReady: this.machines.filter(isReady).length,
    };
  }
}
