import type { Entry } from '../../input/index.js';
import type { Planned } from '../change/plan.js';
import { disruptionBy } from '../change/policy.js';
import type { ManagedMachine } from '../machine.js';
import type { MachineStatus } from '../status.js';
import type { OwnResources } from '../store/own-resources.js';
import { isReady } from '../turn/guards.js';

/** What one machine's turn depends on among the XR's other machines. It is worked out once for a request. */
export class Siblings {
  readonly #progress = new Map<string | undefined, { done: number; total: number }>();
  readonly #down = new Set<ManagedMachine>();
  #downBehindOthers = 0;

  constructor(
    planned: readonly Planned[],
    private readonly own: OwnResources,
  ) {
    for (const it of planned) {
      const { done = 0, total = 0 } = this.#progress.get(it.machine.entry.name) ?? {};
      this.#progress.set(it.machine.entry.name, { done: done + Number(isDone(it, own)), total: total + 1 });
    }
    for (const { machine } of planned) {
      const { kind, live, annotations } = machine;
      const isUp = live && isReady(machine, live) && !annotations.state?.unverified;
      if (kind.role === 'Machine' && !isUp) this.markDown(machine);
    }
  }

  isDown(machine: ManagedMachine): boolean {
    return this.#down.has(machine);
  }

  markDown(machine: ManagedMachine): void {
    if (this.isDown(machine)) return;
    this.#down.add(machine);
    if (!this.own.tickets.has(machine.name) && this.earlierEntry(machine.entry)) this.#downBehindOthers++;
  }

  /**
   * How many machines count as down for one of this entry. One that waits for an earlier entry cannot go first, so
   * if an entry that others can wait for counted it, the waiting would never end.
   */
  downFor({ name }: Entry): number {
    return this.#down.size - (name === undefined ? 0 : this.#downBehindOthers);
  }

  /** The first entry in `after` whose machines are not all done, if there is one. */
  earlierEntry({ after }: Entry): MachineStatus | undefined {
    const waits = after?.map((entry) => {
      const progress = this.#progress.get(entry);
      return progress && ({ state: 'AwaitingEntry', entry, ...progress } as const);
    });
    return waits?.find((it) => it && it.done < it.total);
  }
}

/** A machine whose change is blocked, unapproved or unknown will still have its turn, so it is not done. */
function isDone({ machine, plan }: Planned, own: OwnResources): boolean {
  if (!machine.live || own.tickets.has(machine.name)) return false;
  if (!disruptionBy(machine.entry.onChange, machine.kind)) return true;
  return plan.status.state === 'Current' || plan.status.state === 'Written';
}
