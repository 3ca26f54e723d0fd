// What has really happened to each machine, whatever its annotations say.
import { serialOf } from '../fake-cluster/api-server.js';
import { ownerOf } from '../fake-cluster/objects.js';
import type { Body } from '../support/wire.js';
import type { Edition } from './content.js';
import { machineNameOf } from './setup.js';

/** Names a machine across its replacements. */
export const slotOf = (owner: string, name: string) => `${owner}/${name}`;
export const slotOfObject = (object: Body) => slotOf(ownerOf(object), machineNameOf(object));

/** One object's history. Revisions are the API server's, and times are the clock's. */
export interface History {
  readonly slot: string;
  readonly createdIn: number;
  /** The content in its spec. */
  given: Edition;
  /** The content that it was created with, or last restarted with. Undefined if nobody can know. */
  installed: Edition | undefined;
  /** The rebuild request that it was installed under. */
  builtWith: string | undefined;
  /** It had been deleted by hand, and an apply from a stale view brought it back. */
  revived: boolean;
  /** Each content that it has run, and when it was first ready with it. That is NaN if it never was. */
  readonly editions: Map<Edition, number>;
  /** The content that it first booted with. */
  bootedWith?: Edition;
  /** It was a successor, and was deleted before it took over. */
  discarded?: boolean;
  deletedBy?: 'Function' | 'Person';
  /** When it was last restarted or wiped in place. */
  disruptedIn?: number;
  disruptedAt?: number;
  /** When it was first ready after that. */
  readyAt?: number;
  /** When the last hook of each step was created, and the last one that has succeeded. */
  hookIn: { drain?: number; verify?: number };
  successIn: { drain?: number; verify?: number };
  verifiedAt?: number;
}

export class Ledger {
  readonly #histories = new Map<string, History>();

  add(machine: Body, facts: Pick<History, 'given' | 'installed' | 'builtWith' | 'revived'>): void {
    const history = { ...facts, slot: slotOfObject(machine), createdIn: serialOf(machine) };
    this.#histories.set(machine.metadata.uid, {
      ...history,
      editions: new Map([[facts.given, NaN]]),
      hookIn: {},
      successIn: {},
    });
  }

  of(machine: Body): History {
    return this.byUid(machine.metadata.uid);
  }

  byUid(uid: string): History {
    return this.#histories.get(uid);
  }

  all(): History[] {
    return [...this.#histories.values()];
  }

  /** Every object that a slot has had, oldest first. */
  inSlot(slot: string): History[] {
    return this.all().filter((it) => it.slot === slot);
  }
}

/** A drain counts until the machine is restarted, or a verify hook puts it back into service. */
export const isDrained = ({ successIn, hookIn, disruptedIn = 0 }: History, since: number) =>
  successIn.drain > Math.max(since, disruptedIn, hookIn.verify ?? 0);

/** A verify hook counts only if it began after the machine was last drained or restarted. */
export const isVerified = ({ successIn, hookIn, disruptedIn = 0 }: History, since: number) =>
  successIn.verify > Math.max(since, disruptedIn, hookIn.drain ?? 0);
