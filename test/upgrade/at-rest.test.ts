// An upgrade leaves alone the machines that earlier releases created.
import { expect, test } from '@jest/globals';
import { addressOf, ownerOf } from '../fake-cluster/objects.js';
import { conditionOf, GROUP, markOf, type World } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { runToEnd } from './outcome.js';
import { recordingsOf, type Step } from './recording.js';
import { objectsIn, restore } from './snapshot.js';

const DAY = 86_400_000;

/** All that an upgrade must keep of a composed object. It may gain annotations and labels. */
const essentials = (object: Body) => ({
  address: addressOf(object),
  uid: object.metadata.uid,
  deletionTimestamp: object.metadata.deletionTimestamp,
  spec: object.spec,
  data: object.data,
  hash: markOf(object, 'hash'),
  // A machine that the release passed over may now be reported as one that runs other content.
  isOutdated: markOf(object, 'hash') && markOf(object, 'reinstall') !== undefined,
});

/** An XR may gain the Secrets in which it keeps its report, or a copy of its sources. */
const isRecord = ({ metadata }: Body) => metadata.labels?.[`${GROUP}/record`] !== undefined;

const reasonsOf = (xr: Body) =>
  ['UserDataReady', 'UserDataCurrent'].map((type) => conditionOf(xr, type).reason);

async function expectUpgradeToKeep(step: Step): Promise<World> {
  const world = restore(step);
  const composed = () =>
    world.api
      .all()
      .filter((it) => ownerOf(it) && !isRecord(it))
      .map(essentials);
  // Providers may fill in a spec, which is not the function's doing.
  world.runControllers();
  const before = composed();
  for (const wait of [0, DAY]) {
    world.clock.now += wait;
    expect((await runToEnd(world)).happened).toEqual({});
  }
  expect(composed()).toEqual(before);
  return world;
}

test.each(recordingsOf('kinds'))(
  '$path keeps its specs, hashes, Secrets and reasons',
  async ({ steps: [step] }) => {
    const world = await expectUpgradeToKeep(step);
    const composites = objectsIn(step).filter(({ kind }) => kind === 'XServer');
    expect(world.composites().map(reasonsOf)).toEqual(composites.map(reasonsOf));
  },
);

// A later release may have more to say about these, so their reasons are not compared.
test.each(recordingsOf('settings'))(
  '$path keeps its specs, hashes and Secrets',
  async ({ steps: [step] }) => {
    await expectUpgradeToKeep(step);
  },
);
