import { Cron } from 'croner';
import * as z from 'zod';
import { positiveDuration } from './scalars.js';

// Any date will do to learn whether a schedule ever fires.
const SOME_DATE = new Date('2025-01-01T00:00:00Z');

export const windowSchema = z
  .strictObject({
    schedule: z.string().describe('When the window opens, as five cron fields.'),
    duration: positiveDuration.describe('How long it stays open.'),
    timeZone: z.string().default('UTC').describe('The IANA time zone of the schedule.'),
  })
  .transform(({ schedule, duration, timeZone }, context) => {
    const refuse = (field: string, message: string) => {
      context.addIssue({ code: 'custom', path: [field], message });
      return z.NEVER;
    };
    const compile = (timezone: string | undefined) => {
      try {
        const cron = new Cron(schedule, { mode: '5-part', ...(timezone ? { timezone } : { utcOffset: 0 }) });
        return cron.getOnce() === null && cron.nextRun(SOME_DATE) !== null ? cron : undefined;
      } catch {
        return undefined;
      }
    };
    const inUtc = compile(undefined);
    if (!inUtc) return refuse('schedule', 'must be five cron fields that name a time, such as "0 2 * * 6"');
    const cron = timeZone === 'UTC' ? inUtc : timeZone && compile(timeZone);
    if (!cron) return refuse('timeZone', 'must be an IANA time zone, such as Europe/Berlin');
    return { duration, openingAfter: (time: number) => cron.nextRun(new Date(time))?.getTime() ?? Infinity };
  });

export type Window = z.output<typeof windowSchema>;
