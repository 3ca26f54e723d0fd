import { inState, type Pending, type Turn } from '../step.js';

/** Ends a turn whose steps are all done. The ticket goes once the machine's note is observed: see `releaseNote`. */
export function release({ ticket, wait, plan }: Turn): Pending {
  const shown = ticket.begun
    ? inState('Releasing')
    : ({ state: 'Cancelling', status: wait ?? plan.status } as const);
  return { ...shown, record: { ending: 'true' }, effects: { releases: true } };
}
