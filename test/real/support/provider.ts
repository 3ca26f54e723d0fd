import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  FAILS_AFTER_MS,
  FAILS_LATER,
  filledIn,
  instanceStatus,
  type NovaServer,
  triggerOf,
} from '../../support/upjet.js';
import { Fleet, isReady, isTerminating } from './fleet.js';
import { hasStatus, type Kube, type Selection } from './kube.js';
import { machineStatus } from './machine-status.js';
import type { Manifest, Type } from './manifests.js';
import { type Change, watch } from './watch.js';

const finalizer = 'test.example.org/stand-in-provider';

const NOT_FOUND = {
  status: {
    conditions: [
      {
        type: 'Synced',
        status: 'False',
        reason: 'ReconcileError',
        message: 'observe failed: external resource does not exist',
        lastTransitionTime: '2026-01-01T00:00:00Z',
      },
    ],
  },
};

export interface ProviderOptions extends Selection {
  /** Milliseconds from a machine's creation, or its mending, until it is ready. */
  readyAfter?: number;
  /** Milliseconds for which a deleted machine stays terminating. */
  deleteAfter?: number;
  /** Asked about each new spec. While the answer is false, the machine is not ready. */
  becomesReady?: (machine: Manifest) => boolean | Promise<boolean>;
}

/** Stands in for the providers of the given kinds, and records what happens to their machines. */
export async function startProvider(kube: Kube, types: Type[], options: ProviderOptions = {}) {
  const { readyAfter = 1000, deleteAfter = 1000, becomesReady = () => true } = options;
  const fleet = new Fleet();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const pause = (duration: number) => sleep(duration, undefined, { signal: stopping.signal });
  /** The server behind each InstanceV2 that has come up, by UID. */
  const servers = new Map<string, Omit<NovaServer, 'powerState'> & { upSince: Date }>();

  /** Patches the machine's latest version, unless it is gone or `patchFor` gives nothing. */
  async function update(
    uid: string,
    patchFor: (latest: Manifest) => Manifest | false,
    subresource?: 'status',
  ) {
    const latest = fleet.byUid(uid);
    const patch = latest && patchFor(latest);
    if (!patch) return;
    const metadata = { ...patch.metadata, resourceVersion: latest.metadata.resourceVersion };
    try {
      await kube.patch(latest, { ...patch, metadata }, subresource);
    } catch (error) {
      if (!hasStatus(error, 409) && !hasStatus(error, 404)) throw error;
      await pause(20);
      await update(uid, patchFor, subresource);
    }
  }

  const otherFinalizers = ({ metadata }: Manifest) =>
    (metadata.finalizers ?? []).filter((name: string) => name !== finalizer);

  async function provision(machine: Manifest) {
    const { uid, generation } = machine.metadata;
    const setReady = (ready: boolean) =>
      update(
        uid,
        (latest) => latest.metadata.generation === generation && { status: machineStatus(latest, ready) },
        'status',
      );

    await update(
      uid,
      (latest) =>
        !isTerminating(latest) && { metadata: { finalizers: [...otherFinalizers(latest), finalizer] } },
    );
    // The cloud starts empty, so an object that may only observe finds nothing.
    if (!isReady(machine) && isDeepStrictEqual(machine.spec?.managementPolicies, ['Observe']))
      return update(uid, (latest) => latest.metadata.generation === generation && NOT_FOUND, 'status');
    const healthy = await becomesReady(machine);
    // As with the real providers, a sound change in place leaves a ready machine ready.
    if (healthy && isReady(machine)) return setReady(true);
    await setReady(false);
    if (!healthy) return;
    await pause(readyAfter);
    if (machine.kind !== 'InstanceV2') return setReady(true);
    if (fleet.byUid(uid)?.metadata.generation !== generation) return;
    const { userData } = machine.spec.forProvider;
    const number = servers.size + 1;
    servers.set(uid, {
      id: uid,
      address: `10.0.${number >> 8}.${number & 255}`,
      userData,
      upSince: new Date(),
    });
    await observe(machine);
  }

  function serverOf({ metadata }: Manifest) {
    const server = servers.get(metadata.uid)!;
    const hasFailed =
      server.userData?.includes(FAILS_LATER) && Date.now() >= server.upSince.getTime() + FAILS_AFTER_MS;
    return { ...server, powerState: hasFailed ? 'error' : 'active' } as const;
  }

  /** Looks at an InstanceV2's server, as upjet does after a write. No test lasts until upjet's next poll. */
  async function observe(machine: Manifest) {
    const { uid } = machine.metadata;
    const server = serverOf(machine);
    const lastTransitionTime = server.upSince.toISOString().replace(/\.\d+/, '');
    function statusOf(latest: Manifest) {
      const { atProvider, conditions } = instanceStatus(latest, server);
      return { atProvider, conditions: conditions.map((it: Manifest) => ({ ...it, lastTransitionTime })) };
    }
    await update(uid, (latest) => !isTerminating(latest) && filledIn(latest, server));
    await update(uid, (latest) => ({ status: statusOf(latest) }), 'status');
  }

  async function destroy({ metadata }: Manifest) {
    await pause(deleteAfter);
    await update(metadata.uid, (latest) => ({ metadata: { finalizers: otherFinalizers(latest) } }));
  }

  function onChange(change: Change, machine: Manifest) {
    const before = fleet.byUid(machine.metadata.uid);
    const hasServer = servers.has(machine.metadata.uid);
    const isFilledIn =
      hasServer &&
      isDeepStrictEqual(machine.spec, { ...before.spec, ...filledIn(before, serverOf(machine)).spec });
    fleet.record(change, machine, isFilledIn);
    if (change === 'DELETED') return undefined;

    let work: Promise<void> | undefined;
    if (hasServer && !isTerminating(machine)) {
      if (triggerOf(before) !== triggerOf(machine)) work = observe(machine);
    } else if (before?.metadata.generation !== machine.metadata.generation) {
      // The generation moves with the spec, and when deletion begins.
      work = isTerminating(machine) ? destroy(machine) : provision(machine);
    }
    return work;
  }

  const watches = await Promise.all(types.map((type) => watch(kube, type, onChange, options)));
  fleet.reset();

  // A record with holes in it would let a test pass wrongly.
  function soundFleet() {
    for (const running of watches) running.assertUnbroken();
    return fleet;
  }

  return {
    /** All that exist now, terminating ones too. */
    machines: () => soundFleet().machines,
    ready: () => soundFleet().machines.filter(isReady),
    /** What has happened since the start or the last reset. */
    history: () => soundFleet().history,
    reset: () => soundFleet().reset(),
    async stop() {
      stopping.abort();
      await Promise.all(watches.map((running) => running.stop()));
    },
  };
}

/** Each InstanceV2 that is ready has one of its own. */
export const addressOf = (machine: Manifest): string => machine.status.atProvider.accessIpV4;
