// What holds a rollout up, shown from the objects of a fleet that the fake cluster has built.
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { folderMaker, runCommand } from './run.js';

const folderOf = folderMaker();
const SOURCE = { namespace: 'platform', name: 'boot' };
const [OLD, NEW] = ['#!/bin/sh\necho old\n', '#!/bin/sh\necho new\n'];
const WAVES = { waves: [{ name: 'dev', namespaces: ['dev'] }] };
const HALT = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace: 'crossplane-system', name: 'userdata-halt' },
};
const yamlOf = (documents: Body[]) => documents.map((it) => stringify(it)).join('---\n');

/** An XR in dev and one in team-a. The preview is of the latter, with an edit that the cluster has not seen. */
async function previewEdit(title: string, more: Body, observe: (world: World, xr: Body) => Body[]) {
  const machine = machineOf(kindRow(title));
  const machines = [{ userData: [{ secretRef: SOURCE }], onChange: 'Replace' }];
  const input = { apiVersion: 'userdata.fn.crossplane.io/v1beta1', kind: 'Input', machines, ...more };
  const world = new World({ input, compose: () => ({ server: machine }) });
  world.addComposite({ metadata: { namespace: 'dev' } });
  const xr = world.addComposite();
  world.putSource('Secret', SOURCE, { userdata: OLD });
  await world.settle();

  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: SOURCE, stringData: { userdata: NEW } };
  const folder = folderOf({
    'next.yaml': yamlOf([xr, input, secret, { ...machine, metadata: { name: 'server' } }]),
    'live.yaml': yamlOf(observe(world, xr)),
  });
  const result = await runCommand([
    'preview',
    join(folder, 'next.yaml'),
    '--observed',
    join(folder, 'live.yaml'),
  ]);
  expect(result).toMatchObject({ status: 0, stderr: '' });
  return result.stdout;
}

const own = (world: World, xr: Body) => world.composedBy(xr);
const all = (world: World) => world.composites().flatMap((xr) => world.composedBy(xr));
const WAITS = 'would keep its content until the rollout may go on';

test.each(['InstanceV2', 'ORC'])('a halt holds %s, which is otherwise replaced', async (title) => {
  expect(await previewEdit(title, {}, own)).toContain('would be replaced in its turn');
  expect(await previewEdit(title, {}, (world, xr) => [...own(world, xr), HALT])).toMatch(
    new RegExp(`${WAITS}[^]*Halted: .*kubectl userdata resume`),
  );
});

test('an earlier wave holds it, and the preview says when it cannot see that wave', async () => {
  const [blind, seeing] = [
    await previewEdit('InstanceV2', WAVES, own),
    await previewEdit('InstanceV2', WAVES, all),
  ];

  expect(seeing).toMatch(new RegExp(`${WAITS}[^]*AwaitingWave: .*dev \\(0 of 1`));
  expect([blind, seeing].map((text) => text.includes('kubectl get secrets -A -l'))).toEqual([true, false]);
});
