// An upgrade can come between any two reconciles of a turn. The turn then ends as it would have without it.
import { describe, expect, test } from '@jest/globals';
import { isTerminating, ownerOf } from '../fake-cluster/objects.js';
import { conditionOf, GROUP, isTicket, markOf } from '../fake-cluster/world.js';
import { rowOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { holdsUserData, runToEnd } from './outcome.js';
import { recordingsOf, type Step } from './recording.js';
import { objectsIn, restore } from './snapshot.js';
import { storedFields } from './stored-fields.js';

/** These only report. A turn whose `settle` has passed shows that step again while it asks a slow provider to look. */
const MAY_CHANGE = ['state.pending', 'ticket.state', 'ticket.since'];
/** These would confirm a guess at what a Secret holds, so they may go or become opaque. */
const REVEALING = ['state.digests', 'ticket.secretName'];

/** Whether a Secret both feeds the machine and delivers to it. Its next hash, Secret and token may then be opaque. */
function mayBeOpaque(step: Step): boolean {
  const objects = objectsIn(step);
  return objects.some(holdsUserData) && objects.some((it) => it.kind === 'Secret' && !ownerOf(it));
}

/** The fields of tickets and state annotations, as `object field=value`. */
function fieldsIn(objects: Body[], except: string[] = []): string[] {
  return objects.flatMap((object) =>
    Object.entries(storedFields(object))
      .filter(([field]) => !except.includes(field))
      // The digests may gain keys, like the state itself.
      .flatMap(([field, value]) => (field === 'state.digests' ? Object.entries(value) : [[field, value]]))
      .map(([field, value]) => `${object.metadata.name} ${field}=${JSON.stringify(value)}`),
  );
}

/** The names and hashes that every release must give an object. */
function namesOf(object: Body, isOpaque: boolean): string[] {
  const { name, labels } = object.metadata;
  if (isTicket(object)) return [`ticket ${name} in budget ${labels[`${GROUP}/budget`]}`];
  if (isOpaque) return [];
  if (holdsUserData(object)) return [`Secret ${name}`];
  return rowOf(object) ? [`machine with hash ${markOf(object, 'hash')}`] : [];
}

const tokenOn = (xr: Body) => /approve=(\S+)/.exec(conditionOf(xr, 'UserDataCurrent').message)?.[1];
const compositeIn = (step: Step) => objectsIn(step).find(({ kind }) => kind === 'XServer');
const missing = (wanted: string[], found: string[]) => wanted.filter((it) => !found.includes(it));

describe.each(recordingsOf('turns'))('$path', ({ steps }) => {
  const isOpaque = mayBeOpaque(steps[0]);
  const tickets = steps.flatMap(objectsIn).filter(isTicket);
  const settleSeconds = Math.max(0, ...tickets.map(({ data }) => Number(data.settleSeconds)));

  test.each(steps)('opens whole at step $step, and runs to its end', async (step) => {
    // The next step holds what the release itself made of this one.
    const next = objectsIn(steps[step.step] ?? step);
    const world = restore(step);
    const names = world.api.all().flatMap((it) => namesOf(it, isOpaque));
    world.api.watchers.push((_, after) => after && names.push(...namesOf(after, isOpaque)));
    let afterOneRound: Body[];
    const { waited, secrets, ...outcome } = await runToEnd(world, (count) => {
      if (count === 1) afterOneRound = world.api.all();
    });

    const { happened, ends, mostDown } = step.outcome;
    expect(outcome).toEqual({ happened, ends, mostDown });
    // It would end sooner if the time that the machine has settled for were misread.
    expect(waited).toBeGreaterThanOrEqual(Math.min(step.outcome.waited, settleSeconds));
    // A machine that has not been reinstalled may keep the Secret that it booted with.
    const spare = ends.web === 'ReinstallRequired' ? 1 : 0;
    expect(secrets).toBeGreaterThanOrEqual(step.outcome.secrets);
    expect(secrets).toBeLessThanOrEqual(step.outcome.secrets + spare);

    // A restored provider deletes at once, so an object that is being deleted does not last the round.
    const lasting = next.filter((it) => !isTerminating(it));
    const inNext = fieldsIn(lasting, isOpaque ? [...MAY_CHANGE, ...REVEALING] : MAY_CHANGE);
    const keptByRelease = fieldsIn(objectsIn(step)).filter((it) => inNext.includes(it));
    expect({ lost: missing(keptByRelease, fieldsIn(afterOneRound)) }).toEqual({ lost: [] });
    const namedByRelease = next.flatMap((it) => namesOf(it, isOpaque));
    expect({ renamed: missing(namedByRelease, names) }).toEqual({ renamed: [] });
  });

  const awaiting = steps.findLast((it) => it.outcome.ends.web === 'AwaitingApproval');
  if (!awaiting) return;

  test('the token that the release printed approves the change after the upgrade', async () => {
    const token = tokenOn(compositeIn(awaiting));
    const world = restore(awaiting);
    await runToEnd(world);
    const [xr] = world.composites();
    expect(tokenOn(xr)).toEqual(isOpaque ? expect.any(String) : token);

    world.api.patch(xr, { metadata: { annotations: { [`${GROUP}/approve`]: token } } });
    expect(await runToEnd(world)).toMatchObject({
      happened: { web: ['delete server', 'create server', expect.stringMatching(/^boot server/)] },
      ends: { web: 'UpToDate' },
    });
  });
});
