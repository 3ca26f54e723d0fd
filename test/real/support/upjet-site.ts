// The setting of the tests against real upjet: a namespace with a mock cloud, a Secret and an XR of its own.
import { expect } from '@jest/globals';
import { composed, defineComposite } from './composites.js';
import { controllersCluster } from './controllers.js';
import { eventually } from './eventually.js';
import { condition, type Manifest, resourceName, secret } from './manifests.js';
import type { CloudServer } from './openstack.js';
import type { Group } from './processes.js';
import { userdataStep } from './steps.js';
import { instanceType, startUpjetCloud } from './upjet.js';

export const script = (word: string) => `#!/bin/sh\necho ${word}\n`;

/** Nova gives a server with one of these scripts the status that it names, for good. */
export const FAILS = script('ERROR');
export const HANGS = script('BUILD');

function outcome({ userData }: CloudServer) {
  if (String(userData) === FAILS) return 'ERROR';
  return String(userData) === HANGS ? 'BUILD' : 'ACTIVE';
}

/** The cloud is running, and the Secret "boot" holds `script('first')`. There is no XR yet. */
export async function prepareSite(running: Group, name: string) {
  const { kube, env } = await controllersCluster();
  const home = `upjet-${name}`;
  const cloud = running.add(await startUpjetCloud(kube, home, outcome));
  const publish = (userdata: string) => kube.apply(secret({ name: 'boot', namespace: home }, { userdata }));
  await publish(script('first'));

  /** Creates the XR. `steps` compose its resources, and `entry` is added to the function's one entry. */
  async function compose(steps: Manifest[], entry: Manifest = {}) {
    const machines = [{ userData: [{ secretRef: { name: 'boot' } }], settle: '0s', ...entry }];
    const pipelineOf = (earlier: Manifest[]) => [...earlier, userdataStep({ machines })];
    const kind = `XUpjet${name.replaceAll('-', '')}`;
    const composite = await defineComposite(kube, { kind, scope: 'Namespaced', pipeline: pipelineOf(steps) });
    const xr = await kube.apply(composite.xr({ name: home, namespace: home }));

    return {
      xr,
      setSteps: (earlier: Manifest[]) => composite.setPipeline(pipelineOf(earlier)),

      /** The InstanceV2 with this name in the Composition. */
      machine: async (resource: string) =>
        (await composed(kube, xr, instanceType)).find((it) => resourceName(it) === resource),

      /** Waits until the cloud's servers have booted with exactly these contents, and the XR has nothing left to do. */
      runs: (...contents: unknown[]) =>
        eventually(async () => {
          const servers = cloud.running().map(({ status, userData }) => [status, String(userData)]);
          expect(servers).toEqual(contents.map((content) => ['ACTIVE', content]));
          const current = await kube.get(xr);
          expect(condition(current, 'UserDataCurrent')).toMatchObject({ reason: 'UpToDate' });
          expect(condition(current, 'Ready')).toMatchObject({ status: 'True' });
        }),
    };
  }

  return { kube, env, home, cloud, publish, compose };
}

/** The same with the XR, once it is ready. The cloud's events start there. */
export async function startSite(running: Group, name: string, steps: Manifest[], entry?: Manifest) {
  const site = await prepareSite(running, name);
  const composite = await site.compose(steps, entry);
  await site.kube.waitFor(composite.xr, 'Ready');
  site.cloud.events.length = 0;
  return { ...site, ...composite };
}
