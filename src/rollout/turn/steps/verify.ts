import { runHook } from '../hooks.js';
import type { Step } from '../step.js';

export const verify: Step = {
  states: ({ hooks }) => (hooks?.verify ? ['Verifying'] : []),
  pending({ machine, live, ticket, context }) {
    const hook = ticket.verified ? undefined : runHook('verify', machine, live, ticket, context);
    return (
      hook && {
        state: 'Verifying',
        status: { state: 'Verifying', hook },
        record: { verified: hook.progress === 'Succeeded' ? 'true' : undefined, readySince: undefined },
        effects: { hook },
      }
    );
  },
};
