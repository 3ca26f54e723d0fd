import { hookName } from '../../store/hook.js';
import { runHook } from '../hooks.js';
import { outOfService } from '../records.js';
import type { Step, Turn } from '../step.js';

const mustDrain = ({ machine, ticket }: Turn) =>
  machine.entry.hooks?.drain !== undefined && ticket.drain !== 'Succeeded';

export const drain: Step = {
  states: ({ hooks }) => (hooks?.drain ? ['Draining'] : []),
  pending(turn) {
    if (!mustDrain(turn)) return undefined;
    const { machine, live, ticket, context } = turn;
    // The hook waits until the ticket's record of it is observed. Otherwise a revert could end the turn as one that
    // had never begun, and leave the machine drained.
    const hook = ticket.drain && runHook('drain', machine, live, ticket, context);
    const isLastRecord = hook?.progress === 'Succeeded';
    return {
      state: 'Draining',
      status: { state: 'Draining', hook },
      record: outOfService(ticket, isLastRecord ? 'Succeeded' : 'Started'),
      isLastRecord,
      effects: { hook },
    };
  },
};

/** Whether the drain hook of the current attempt has been observed, and its success has not been recorded. */
export function isDraining(turn: Turn): boolean {
  const { machine, ticket, context } = turn;
  const hooks = context.own.hooks.get(machine.name);
  return mustDrain(turn) && hooks?.has(hookName('drain', machine.name, ticket)) === true;
}
