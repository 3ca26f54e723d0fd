import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Value } from '../../model/value.js';
import { type FleetMember, readFleet } from '../status/fleet.js';
import type { Terminal } from '../terminal.js';
import { isUsageError, UsageError } from '../usage-error.js';
import { FleetFetcher, type SelectionFlags } from './fetch.js';
import { type ConnectionFlags, Kubectl } from './kubectl.js';
import { Refresh } from './refresh.js';

export type PluginFlags = ConnectionFlags & SelectionFlags;

const POLL_MS = 2000;
const MAX_FAILED_READS = 5;

export interface View {
  /** With those that the function has not reported on. They were read before their machines and tickets. */
  readonly xrs: readonly Value[];
  readonly fleet: readonly FleetMember[];
  /** Machines may be missing, because a kind could not be listed. */
  readonly isPartial: boolean;
}

/** The XRs that a command line selects, and the means to read them again and to ask about them. */
export class Selection {
  readonly kubectl: Kubectl;
  readonly #fetcher: FleetFetcher;

  constructor(
    what: readonly string[],
    flags: PluginFlags,
    readonly terminal: Terminal,
  ) {
    this.kubectl = new Kubectl(flags);
    this.#fetcher = new FleetFetcher(this.kubectl, what, flags, terminal);
  }

  read(): View {
    const { xrs, composed } = this.#fetcher.fetch();
    const fleet = readFleet([...xrs, ...composed]);
    if (fleet.length > 0) return { xrs, fleet, isPartial: this.#fetcher.isPartial };
    throw new UsageError(
      'the function has reported on none of these. See that they are XRs or claims, that their Composition has its step, and that they are Synced.',
    );
  }

  /** Reads after a pause. A rollout can take hours, so a few failures in a row, as from a restart, are borne. */
  async readAgain(): Promise<View> {
    for (let attempt = 1; ; attempt++) {
      await sleep(POLL_MS * attempt);
      try {
        return this.read();
      } catch (error) {
        if (!isUsageError(error) || attempt === MAX_FAILED_READS) throw error;
        this.terminal.remark(`Trying again, because ${error.message}`);
      }
    }
  }

  /** Only a yes is a yes: with no input, as in a script that lacks --yes, the answer is no. */
  async confirm(question: string): Promise<boolean> {
    process.stderr.write(`${question} [y/N] `);
    const lines = createInterface({ input: process.stdin });
    const first = await lines[Symbol.asyncIterator]().next();
    lines.close();
    const isYes = !first.done && /^y(es)?$/i.test(first.value.trim());
    if (!isYes) this.terminal.remark('Nothing was changed.');
    return isYes;
  }

  /** Reads until every XR has given a report that is newer than this call, or is `silent` for too long. */
  async readFresh(): Promise<View & { readonly silent: readonly Value[] }> {
    const refresh = new Refresh(this.kubectl);
    for (let view = this.read(); ; view = await this.readAgain()) {
      const silent = refresh.poll(view.xrs);
      if (silent) return { ...view, silent };
    }
  }
}
