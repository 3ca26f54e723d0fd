import { eventually } from './eventually.js';
import type { Kube } from './kube.js';
import { type Manifest, paused, ref } from './manifests.js';

/** Keeps an object from going once it is deleted, and gives the function that lets it go. */
export async function delayDeletion(kube: Kube, object: Manifest) {
  const finalizer = 'test.example.org/delay';
  // Applied under the test's own field manager, so that the other finalizers stay.
  const setFinalizers = (finalizers: string[]) => {
    const target = ref(object, object.metadata.name, object.metadata.namespace);
    return kube.apply({ ...target, metadata: { ...target.metadata, finalizers } });
  };
  await setFinalizers([finalizer]);
  return () => setFinalizers([]);
}

/**
 * Deletes a machine that has no turn, and waits until its XR reports that.
 *
 * A reconcile that is under way when the object goes can create it again, and the function then deletes that copy.
 * These tests count creations, so the XR is paused for that moment. orc.test.ts does without.
 */
export async function deleteByHand(kube: Kube, xr: Manifest, machine: Manifest) {
  const letGo = await delayDeletion(kube, machine);
  await kube.delete(machine);
  await kube.waitFor(xr, 'UserDataCurrent', { reason: 'Replacing' });

  await kube.patch(xr, paused(true));
  await kube.waitFor(xr, 'Synced', { reason: 'ReconcilePaused' });
  await letGo();
  await eventually(async () => (await kube.find(machine)) === undefined);
  await kube.patch(xr, paused(false));
}
