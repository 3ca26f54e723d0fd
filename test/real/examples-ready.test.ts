// Every example on real Crossplane, with a stand-in provider that sets only the status that the real one sets.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { EXAMPLES, readYamlFile } from '../support/examples.js';
import { rowOf } from '../support/kinds/machines.js';
import { eventually } from './support/eventually.js';
import { type Example, loadExample, prepareExample } from './support/examples.js';
import { finishJob, jobType } from './support/jobs.js';
import type { Kube } from './support/kube.js';
import type { Type } from './support/manifests.js';
import { startProvider } from './support/provider.js';
import { sharedCluster } from './support/shared.js';

let kube: Kube;

beforeAll(async () => {
  ({ kube } = await sharedCluster(2));
});

/** The kinds that an example composes and that a provider would reconcile. */
function managedTypes(folder: string, { composition }: Example): Type[] {
  const file = `examples/${folder}/machines.yaml`;
  const resources = existsSync(file)
    ? readYamlFile(file)
    : composition.spec.pipeline[0].input.resources.map(({ base }) => base);
  const managed = resources.filter((it) => rowOf(it) || it.spec?.forProvider);
  return [...new Map(managed.map((it) => [`${it.apiVersion} ${it.kind}`, it])).values()] as Type[];
}

test.concurrent.each(EXAMPLES)('the XR of %s becomes ready when its machines do', async (folder) => {
  const example = loadExample(basename(folder), `ready-${basename(folder)}`);
  await prepareExample(kube, example);
  const provider = await startProvider(kube, managedTypes(folder, example), {
    labelSelector: `crossplane.io/composite=${example.name}`,
    readyAfter: 0,
  });

  try {
    const xr = await kube.apply(example.xr);
    // This example asks each new machine how its boot went.
    if (folder === 'waves') {
      const job = await eventually(
        async () => (await kube.list(jobType, { namespace: example.name }))[0] ?? false,
      );
      await finishJob(kube, job, true);
    }
    await kube.waitFor(xr, 'Ready');
    await kube.waitFor(xr, 'Synced');
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'UpToDate' });
    expect(provider.machines()).not.toEqual([]);
    await eventually(() => expect(provider.ready()).toHaveLength(provider.machines().length));
  } finally {
    await provider.stop();
  }
});
