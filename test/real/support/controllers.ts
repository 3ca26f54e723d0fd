// A cluster in which real controllers run the machines. It is apart from the shared one, where a stand-in does
// that, and where ORC's and provider-kubernetes's CRDs may be of other releases than the programs.
import { standInCrds } from '../crds/stand-ins.js';
import { noCircuitBreaker, startCluster } from './cluster.js';
import { connectTo, type ControlPlane } from './control-plane.js';
import { loadCrd, loadCrdFolder, loadCrdOf } from './crds.js';
import { applyDefinitions } from './examples.js';
import { startOrc } from './orc.js';
import { controllerCrds } from './programs.js';
import { oncePerRun } from './sandbox.js';
import { attachmentType, instanceType, startUpjet, volumeType } from './upjet.js';

async function loadCrds(controlPlane: ControlPlane) {
  await loadCrdFolder(controlPlane, controllerCrds('orc'));
  await loadCrdFolder(controlPlane, controllerCrds('provider-kubernetes'));
  for (const type of [instanceType, attachmentType, volumeType]) await loadCrdOf(controlPlane, type);
  // The kind that provider-kubernetes's Objects wrap.
  await loadCrd(
    controlPlane.kube,
    standInCrds.find(({ spec }) => spec.group === 'kubevirt.io'),
  );
}

async function start() {
  const cluster = await startCluster(2, noCircuitBreaker, { loadCrds });
  await Promise.all([
    cluster.install('function-userdata'),
    cluster.install('function-go-templating'),
    cluster.install('function-patch-and-transform'),
    applyDefinitions(cluster.kube, 'definitions.yaml'),
    startOrc(cluster),
    startUpjet(cluster),
  ]);
  return cluster.env;
}

/** Has Crossplane 2, ORC, upjet, the examples' XRDs and their functions. It is started once, and kept for the whole run. */
export const controllersCluster = async () => connectTo(await oncePerRun('controllers', start));
