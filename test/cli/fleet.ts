// A fleet for the commands to look at. The objects come from the real handler, which the fake cluster drives.
import { expect, jest } from '@jest/globals';
import { stringify } from 'yaml';
import { World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { runCommand } from './run.js';

const MINUTE = 60_000;
const NAMES = ['worker-0', 'worker-1', 'worker-2'];

export async function fleet(entry = {}, names = NAMES, input = {}) {
  const userData = [{ name: 'baseline', configMapRef: { namespace: 'platform', name: 'boot' } }];
  const world = new World({
    input: { ...input, machines: [{ userData, onChange: 'Replace', ...entry }] },
    compose: () => Object.fromEntries(names.map((name) => [name, machineOf(kindRow('InstanceV2'))])),
  });
  const xr = world.addComposite();
  const publish = async (userdata: string) => {
    world.putSource('ConfigMap', { namespace: 'platform', name: 'boot' }, { userdata });
    await world.settle();
  };
  const wait = async (minutes: number) => {
    await world.pass(minutes * MINUTE);
    await world.settle();
  };
  // The fake Crossplane keeps an XR's references to itself.
  const withReferences = (it) => {
    const resourceRefs = world
      .composedBy(it)
      .map(({ apiVersion, kind, metadata }) => ({ apiVersion, kind, name: metadata.name }));
    return { ...it, spec: { crossplane: { ...it.spec.crossplane, resourceRefs } } };
  };
  const objects = () => world.composites().flatMap((it) => [withReferences(it), ...world.composedBy(it)]);
  async function status(given = objects(), ...flags: string[]) {
    const clock = jest.spyOn(Date, 'now').mockReturnValue(world.clock.now);
    const result = await runCommand(
      ['status', '-', ...flags],
      stringify({ apiVersion: 'v1', kind: 'List', items: given }),
    );
    clock.mockRestore();
    expect(result.stdout + result.stderr).not.toContain('canary');
    return result;
  }
  const report = async (given = objects()) => JSON.parse((await status(given, '-o', 'json')).stdout);
  await publish('#!/bin/sh\necho canary\n');
  return {
    world,
    xr,
    publish,
    change: () => publish('#!/bin/sh\necho canary again\n'),
    wait,
    objects,
    status,
    report,
  };
}
