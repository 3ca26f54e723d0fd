import { type ControlPlane, startControllers, startControlPlane } from './control-plane.js';
import { loadMachineCrds } from './crds.js';
import { initCrossplane, startCrossplane } from './crossplane.js';
import type { FunctionName } from './functions.js';
import { type InstalledFunction, installFunction, type InstallOptions, publishFunction } from './packages.js';
import { Group, type Service } from './processes.js';
import type { Major } from './programs.js';
import { startRegistry } from './registry.js';

/** For the hook that starts a cluster: a busy machine takes many times as long as an idle one. */
export const startupTimeout = 600_000;

/** Flags for Crossplane 2, which otherwise stops watching an XR that a test changes many times in a row. */
export const noCircuitBreaker = ['--circuit-breaker-burst=100000'];

export interface Cluster extends ControlPlane {
  readonly crossplane: Service;
  /** The registry's host:port. */
  readonly registry: string;
  /** Installs and runs a function: from the given reference, or else from a package built for it now. */
  install(name: FunctionName, options?: InstallOptions & { reference?: string }): Promise<InstalledFunction>;
  stop(): Promise<void>;
}

async function startInGroup<T>(start: (group: Group) => Promise<T>) {
  const group = new Group();
  try {
    return { ...(await start(group)), stop: () => group.stop() };
  } catch (error) {
    await group.stop();
    throw error;
  }
}

/** Starts an API server that has the machines' CRDs, and no controllers. */
export function startApiServer() {
  return startInGroup(async (group) => {
    const controlPlane = await startControlPlane(group);
    await loadMachineCrds(controlPlane);
    return controlPlane;
  });
}

/**
 * Starts Kubernetes with the machines' CRDs, Crossplane with any further flags, and a registry.
 * Run one at a time: a function's host name leads to the cluster that installed it last.
 */
export function startCluster(major: Major, crossplaneArgs: string[] = []): Promise<Cluster> {
  return startInGroup(async (group) => {
    const controlPlane = group.add(await startApiServer());
    await initCrossplane(controlPlane, major);
    await startControllers(group, controlPlane);
    const crossplane = group.add(await startCrossplane(controlPlane, major, crossplaneArgs));
    const registry = group.add(await startRegistry()).address;

    const install: Cluster['install'] = async (name, options = {}) => {
      const reference = options.reference ?? (await publishFunction(registry, name));
      return group.add(await installFunction(controlPlane.kube, name, reference, options));
    };
    return { ...controlPlane, crossplane, registry, install };
  });
}
