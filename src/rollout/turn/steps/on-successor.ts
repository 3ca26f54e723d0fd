import type { TurnStateName } from '../states.js';
import type { Step } from '../step.js';
import { observedSuccessor } from '../successor.js';

const SHOWN_AS: Partial<Record<TurnStateName, TurnStateName>> = {
  Starting: 'StartingSuccessor',
  Verifying: 'VerifyingSuccessor',
  Settling: 'SettlingSuccessor',
};

const shown = (state: TurnStateName) => SHOWN_AS[state] ?? state;

/** The same step, done to the successor instead of the machine. */
export function onSuccessor(step: Step): Step {
  return {
    states: (entry) => step.states(entry).map(shown),
    pending(turn) {
      const live = observedSuccessor(turn.machine, turn.context);
      const pending = live && step.pending({ ...turn, live });
      if (!pending?.state) return pending;
      // A drain is not interrupted just because the successor has to settle again.
      const hook = pending.effects?.hook ?? (turn.ticket.drain && 'All');
      return {
        ...pending,
        state: shown(pending.state),
        status: { ...pending.status, ofSuccessor: true },
        effects: { ...pending.effects, hook },
      };
    },
  };
}
