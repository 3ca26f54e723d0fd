import { readComposite } from '../../model/composite.js';
import { labelOf, namespaceOf, uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { BUDGET_LABEL, budgetOf } from '../../rollout/store/ticket.js';
import { controllerOf, typeOf } from '../composed.js';
import type { FleetMember } from '../status/fleet.js';
import { standingsOf } from '../status/outdated.js';
import { hasFailed, type OwnedTicket } from '../status/tickets.js';
import type { Terminal } from '../terminal.js';
import { isUsageError } from '../usage-error.js';
import { addressIn, type Kubectl } from './kubectl.js';

/** Fetches the tickets that other XRs have in a fleet's budgets. Those may be in any namespace. */
export class QueueFetcher {
  #hasRemarked = false;

  constructor(
    private readonly kubectl: Pick<Kubectl, 'get' | 'getEach'>,
    private readonly terminal: Terminal,
  ) {}

  /** Those that a machine waits behind now, and those of deleted XRs, which every later rollout would wait behind. */
  ticketsAhead(fleet: readonly FleetMember[]): OwnedTicket[] {
    const xrs = fleet.flatMap(({ xr }) => xr ?? []);
    const budgetsWith = (state: string) =>
      new Set(
        fleet.flatMap((member) =>
          member.xr && standingsOf(member).some((it) => it.state === state) ? fleetBudgetOf(member.xr) : [],
        ),
      );
    const [queued, halted] = [budgetsWith('AwaitingTurn'), budgetsWith('Halted')];
    const holdsUp = (ticket: Value) =>
      (hasFailed(ticket) ? halted : queued).has(labelOf(ticket, BUDGET_LABEL) ?? '');
    const [uids, types] = [new Set(xrs.map(uidOf)), new Set(xrs.map(typeOf))];

    const listed = this.#list(new Set(xrs.map(fleetBudgetOf)), queued.size + halted.size > 0);
    const tickets = listed.flatMap((ticket) => {
      // The function does not count a ticket that no XR of its kind owns.
      const reference = controllerOf(ticket);
      const uid = reference?.at(['uid']).text() ?? '';
      return reference && types.has(typeOf(reference)) && !uids.has(uid) ? { ticket, reference, uid } : [];
    });
    const owners = this.#owners(tickets);
    return tickets
      .map(({ ticket, uid }): OwnedTicket => {
        const owner = owners ? (owners.get(uid) ?? 'Deleted') : 'Unknown';
        return { ticket, owner };
      })
      .filter(({ ticket, owner }) => owner === 'Deleted' || holdsUp(ticket));
  }

  #list(budgets: ReadonlySet<string>, isAwaited: boolean): Value[] {
    const selector = `--selector=${BUDGET_LABEL} in (${[...budgets].join(',')})`;
    try {
      return this.kubectl.get('ConfigMap', '--all-namespaces', selector);
    } catch (error) {
      // A tenant may see only its own namespace, and is told so only when it matters.
      if (!isUsageError(error)) throw error;
      if (isAwaited && !this.#hasRemarked) {
        this.terminal.remark(`The tickets of other XRs are left out, because ${error.message}`);
        this.#hasRemarked = true;
      }
      return [];
    }
  }

  /** By UID, because an XR of the same name may have been made since. Undefined if they cannot be read. */
  #owners(tickets: readonly { ticket: Value; reference: Value }[]): Map<string, Value> | undefined {
    const addresses = tickets.map(({ ticket, reference }) => addressIn(reference, namespaceOf(ticket)));
    try {
      return new Map(this.kubectl.getEach(addresses).map((xr) => [uidOf(xr), xr]));
    } catch (error) {
      if (!isUsageError(error)) throw error;
      return undefined;
    }
  }
}

/** Under `budget: Composite` all tickets are the XR's own, and this one has none. */
const fleetBudgetOf = (xr: Value) => budgetOf({ budget: 'Fleet' }, readComposite(xr));
