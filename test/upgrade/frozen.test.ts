// The other tests here prove only as much as the recordings hold.
import { describe, expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { record } from './freeze/recorder.js';
import { TURNS } from './freeze/turns.js';
import { fromLines, recordingsOf, toLines } from './recording.js';
import { objectsIn, restore, takeSnapshot } from './snapshot.js';
import { storedFields } from './stored-fields.js';

const words = (text: string) => text.trim().split(/\s+/);

const FIRST = {
  ticket: words(
    'version phase ticketUid machine apiVersion kind namespace name uid written begun readySince goneSince settleSeconds',
  ),
  state: words('v written had secret field reinstalls released'),
};

/** All that each release could store. */
const FORMATS = {
  da4f457: FIRST,
  '0068dd1': {
    ticket: [
      ...FIRST.ticket,
      ...words(`rebuild state since hash had secretName secretNamespace unsyncedAt attempt drain attachments
        successor successorUid leaving verified`),
    ],
    state: [...FIRST.state, ...words('digests rebuild changing pending')],
  },
};

const turns = recordingsOf('turns');
const recordings = [...recordingsOf('kinds'), ...turns];

function fieldsOf(release: string) {
  const steps = recordings.filter(({ path }) => path.startsWith(release)).flatMap((it) => it.steps);
  return steps.flatMap(objectsIn).map(storedFields);
}

describe('the recordings', () => {
  test.each(Object.entries(FORMATS))(
    'of %s hold every ticket key and every field of the state',
    (release, { ticket, state }) => {
      expect(new Set(fieldsOf(release).flatMap(Object.keys))).toEqual(
        new Set([...ticket.map((it) => `ticket.${it}`), ...state.map((it) => `state.${it}`)]),
      );
    },
  );

  test('of 0068dd1 hold a ticket in each state that one could be left in', () => {
    // It never wrote Queueing, HandingOver, Changed or Paused to a ticket.
    const states =
      words(`Preparing Draining Detaching Deleting AwaitingDeletion Creating Deprovisioning Writing
      CreatingSuccessor StartingSuccessor VerifyingSuccessor SettlingSuccessor DiscardingSuccessor CleaningUp
      Restoring Starting Attaching Verifying Settling Releasing Cancelling Removed`);
    expect(new Set(fieldsOf('0068dd1').flatMap((it) => it['ticket.state'] ?? []))).toEqual(new Set(states));
  });

  test('allow no machine to be disrupted twice, and no two to be down at once', () => {
    for (const { happened, mostDown } of turns.flatMap(({ steps }) => steps.map((it) => it.outcome))) {
      for (const events of Object.values(happened)) expect(events).toEqual([...new Set(events)]);
      expect(mostDown).toBeLessThanOrEqual(1);
    }
  });

  test('are restored exactly, with what was applied told from what was added', () => {
    const { steps } = turns.find(({ path }) => path === '0068dd1/turns/create-first-with-hooks.jsonl');
    for (const step of steps) expect(takeSnapshot(restore(step), step.setup).objects).toEqual(step.objects);
  });
});

test('the working tree can be frozen', async () => {
  const steps = await record(TURNS['update-aws'], callDirectly);
  expect(steps[0].outcome.happened).toEqual({ web: ['give server new', 'boot server with new'] });
  expect(fromLines(JSON.parse(JSON.stringify(toLines(steps))))).toEqual(steps);
});
