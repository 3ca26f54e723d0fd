// Holds the manual's kustomization to the real kustomize, which is part of kubectl.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { runCommand } from '../cli/run.js';
import { blockWith } from '../docs/pages.js';
import { run } from './support/processes.js';
import { program } from './support/programs.js';
import { scratchFolder } from './support/sandbox.js';

const kustomization = blockWith('yaml', 'configMapGenerator');

async function build(text: string) {
  const folder = scratchFolder('kustomize');
  const xr = {
    apiVersion: 'example.org/v1',
    kind: 'XServer',
    metadata: { name: 'web', namespace: 'team-a' },
    spec: { userdataConfigMapRef: { name: 'boot' } },
  };
  writeFileSync(join(folder, 'xr.yaml'), JSON.stringify(xr));
  writeFileSync(join(folder, 'boot.yaml'), '#cloud-config\npackages: [nginx]\n');
  writeFileSync(join(folder, 'kustomization.yaml'), text);
  return run(program('kubectl'), ['kustomize', folder]);
}

const preview = (manifests: string) =>
  runCommand(['preview', '-', 'examples/openstack/composition.yaml'], manifests);

test('without the suffix the XR finds its ConfigMap, and check reads it', async () => {
  const manifests = await build(kustomization);
  expect(await preview(manifests)).toMatchObject({ status: 0 });
  expect((await runCommand(['check', '-'], manifests)).stderr).toBe(
    'Checked 1 source in 1 file: no findings.\n',
  );
});

test('with the suffix it does not', async () => {
  const manifests = await build(kustomization.replace('Hash: true', 'Hash: false'));
  expect(await preview(manifests)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('SourceNotFound'),
  });
});
