import type { Entry } from '../../input/index.js';
import type { Value } from '../../model/value.js';
import type { MachineAction } from '../change/action.js';
import type { Approval } from '../change/approval.js';
import type { Disruption, Planned } from '../change/plan.js';
import type { ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import type { TurnStateName } from './states.js';
import type { HookRun } from '../store/hook.js';
import type { Ticket } from '../store/ticket.js';
import type { Forgotten } from './forgotten.js';

/** A machine whose ticket is observed as admitted. */
export interface Turn extends Planned {
  readonly ticket: Ticket;
  readonly ticketObject: Value;
  /** What a closed gate says. It stops only a turn that has not begun. */
  readonly wait?: MachineStatus | undefined;
  /** The change that is still to be made. Undefined once it has been made, or withdrawn. */
  readonly due?: Disruption | undefined;
  readonly context: ReconcileContext;
}

export interface LiveTurn extends Turn {
  readonly live: Value;
}

export interface Step<T = LiveTurn> {
  /** The states that it shows when nothing goes wrong, under an entry's settings. */
  readonly states: (entry: Entry) => readonly TurnStateName[];
  /**
   * Returns nothing once the step is done. It reads only what is observed: any apply may have failed, so a step
   * counts as done only when its effect is seen.
   */
  readonly pending: (turn: T) => Pending | undefined;
}

/** What a step that is not done needs from this response. */
export interface Pending {
  /** Without one, the ticket goes on showing the state that it has. */
  readonly state?: TurnStateName;
  readonly status: MachineStatus;
  /**
   * Changes to the ticket. Crossplane may apply the ticket and not the effects, or the other way round, so an effect
   * that cannot be taken back waits until its record is observed.
   */
  readonly record?: Partial<Ticket>;
  /** All that is left of the step is its record, which is written together with the next step's. */
  readonly isLastRecord?: boolean;
  /** It waits for the changed machine, so if it fails or is late, the change has failed. A drain proves nothing. */
  readonly provesChange?: true;
  readonly effects?: Effects;
  /** An approval that the successor of a deleted machine needs. */
  readonly approval?: Approval | undefined;
  /** When the function should be called again, because no event will mark that moment. */
  readonly wakeAt?: number | undefined;
}

/** What happens to one machine and its ticket in this response, in a turn or outside one. */
export interface Decision extends Omit<Pending, 'state' | 'record' | 'isLastRecord' | 'provesChange'> {
  /** The ticket to desire. Undefined drops it. */
  readonly ticket?: Ticket | undefined;
}

export interface Effects {
  /** The default is the plan's action, which holds a live machine that needs a turn. */
  readonly machine?: MachineAction | undefined;
  /** The hook that the turn waits for, or `All` to leave every hook as it is. */
  readonly hook?: HookRun | 'All' | undefined;
  /** The attachments that the ticket lists are deleted. */
  readonly detaches?: boolean;
  /** The UID of the machine, or successor, whose provider is to look at the cloud again. */
  readonly rechecks?: string;
  readonly createsSuccessor?: boolean;
  /** The successor takes the machine's place: see `function/hand-over.ts`. */
  readonly handsOver?: boolean;
  /** The machine or its ticket, when Crossplane no longer observes it. It is desired again as it is. */
  readonly forgotten?: Forgotten | undefined;
  /** The machine notes that it is done with the ticket. */
  readonly releases?: boolean;
  /** That note is observed, so the ticket goes. */
  readonly dropsTicket?: boolean;
}

/** For a state whose status needs no facts. */
export const inState = <Name extends TurnStateName>(state: Name) => ({ state, status: { state } });

/** For one in which the turn waits for the changed machine. */
export const proving = <Name extends TurnStateName>(state: Name) =>
  ({ ...inState(state), provesChange: true }) as const;
