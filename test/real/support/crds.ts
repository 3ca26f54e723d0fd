import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { standInCrds, customCrds, standInsFor } from '../crds/stand-ins.js';
import type { ControlPlane } from './control-plane.js';
import { eventually } from './eventually.js';
import type { Kube } from './kube.js';
import { type Manifest, ref, type Type } from './manifests.js';

export const crdType = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

/** The folders of the machines' real CRDs, which USERDATA_TEST_CRDS separates with colons. */
const crdFolders = (process.env.USERDATA_TEST_CRDS ?? '').split(':').filter(Boolean);

/** Whether real CRDs are in use. Otherwise every kind has a stand-in that accepts any field. */
export const realCrds = crdFolders.length > 0;

/** Loads a folder of CRDs, without their conversion webhooks, which nothing here serves. Gives their names. */
export async function loadCrdFolder({ kube, kubectl }: ControlPlane, folder: string) {
  const patch = JSON.stringify({ spec: { conversion: null } });
  const crds = await kubectl(['patch', '--local', '-f', folder, '--type=merge', '-p', patch, '-o', 'json']);
  const created = await kubectl(['create', '--validate=false', '-f', '-', '-o', 'name'], crds);
  const names = created.trim().replaceAll(/^.*\//gm, '').split('\n');
  await Promise.all(names.map((name) => kube.waitFor(ref(crdType, name), 'Established')));
  return names;
}

export async function loadCrd(kube: Kube, crd: Manifest) {
  await kube.waitFor(await kube.apply(crd), 'Established');
}

/** Gives each kind a stand-in, unless its CRD is among those loaded. This is much quicker than loading the real ones. */
export async function loadStandInCrds({ kube }: ControlPlane, loaded: string[] = []) {
  const madeUp = [...standInCrds, ...customCrds].filter(({ metadata }) => !loaded.includes(metadata.name));
  await Promise.all(madeUp.map((crd) => loadCrd(kube, crd)));
}

/** Loads the real CRD of one namespaced kind if it is in any of the folders, and otherwise a stand-in. */
export async function loadCrdOf(controlPlane: ControlPlane, { apiVersion, kind }: Type) {
  const [standIn] = standInsFor({ kind, apiVersions: { [apiVersion]: 'Namespaced' } });
  const { group, names } = standIn.spec;
  const real = crdFolders.map((folder) => join(folder, `${group}_${names.plural}.yaml`)).find(existsSync);
  await (real ? loadCrdFolder(controlPlane, real) : loadCrd(controlPlane.kube, standIn));
}

/** A kind whose CRD is in none of the folders gets a stand-in. */
export async function loadMachineCrds(controlPlane: ControlPlane) {
  const loaded = (await Promise.all(crdFolders.map((folder) => loadCrdFolder(controlPlane, folder)))).flat();
  await loadStandInCrds(controlPlane, loaded);
}

/**
 * Stores a kind in the given version from now on. With no conversion webhook, an object of any other version loses
 * the fields that the stored version lacks. This can break watches of the kind, so do it before they start.
 */
export async function storeAs(kube: Kube, type: Type) {
  const [group, version] = type.apiVersion.split('/');
  const before = await kube.discover(type);
  const crd = await kube.get(ref(crdType, `${before.name}.${group}`));
  if (crd.spec.versions.some(({ name, storage }: Manifest) => storage && name === version)) return;

  const versions = crd.spec.versions.map((entry: Manifest) => ({
    ...entry,
    storage: entry.name === version,
  }));
  await kube.patch(crd, { spec: { versions } });
  await eventually(async () => (await kube.discover(type)).storageVersionHash !== before.storageVersionHash);
}
