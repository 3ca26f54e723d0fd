import { expect, test } from '@jest/globals';
import { describeStatus } from '../../src/rollout/report/messages.js';

const messageOf = (status, whyNotDelete?: string) =>
  describeStatus(status, { changed: ['boot'], whyNotDelete: () => whyNotDelete }).message;

test.each([
  [{ state: 'Due' }, 'boot changed, and it waits for a turn.'],
  [{ state: 'TooLarge', bytes: 4.5 * 2 ** 20 }, 'about 4.5 MiB'],
  [{ state: 'AwaitingWave', xrs: 5, users: 5, done: 3 }, '(3 of 5 XRs done)'],
  [{ state: 'AwaitingWave', xrs: 6, users: 6, done: 3 }, '(at least 2 of 6 XRs done)'],
  [{ state: 'AwaitingWave', xrs: 7, users: 7, done: 7 }, '(7 of 7 XRs done)'],
])('%j', (status, text) => expect(messageOf(status)).toContain(text));

test.each(['RequiresVersion2', 'SecretLost'])(
  '%s advises deleting a machine only if it would come back',
  (state) => {
    expect(messageOf({ state })).toMatch(/delete its object/i);
    expect(messageOf({ state }, 'it is paused')).not.toMatch(/delete/i);
  },
);

test("a new machine's hook blocks it only if it cannot be filled in", () => {
  const reasonOf = (progress: string) => describeStatus({ state: 'FirstBoot', hook: { progress } }).reason;
  expect(['UnsafeField', 'Running'].map(reasonOf)).toEqual(['Blocked', 'UpToDate']);
});
