import type { Attempt } from '../../store/hook.js';
import type { Ticket } from '../../store/ticket.js';
import { runHook } from '../hooks.js';
import type { LiveTurn, Step } from '../step.js';

type Subject = Pick<LiveTurn, 'machine' | 'live' | 'context'> & {
  ticket: Attempt & Pick<Ticket, 'verified'>;
};

export const verify: Step<Subject> = {
  states: ({ hooks }) => (hooks?.verify ? ['Verifying'] : []),
  pending({ machine, live, ticket, context }) {
    const hook = ticket.verified ? undefined : runHook('verify', machine, live, ticket, context);
    const isLastRecord = hook?.progress === 'Succeeded';
    return (
      hook && {
        state: 'Verifying',
        status: { state: 'Verifying', hook },
        record: { verified: isLastRecord ? 'true' : undefined, readySince: undefined },
        isLastRecord,
        provesChange: true,
        effects: { hook },
      }
    );
  },
};
