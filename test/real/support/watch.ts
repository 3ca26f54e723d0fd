import { createInterface } from 'node:readline';
import type { Kube, Selection } from './kube.js';
import type { Manifest, Type } from './manifests.js';

export type Change = 'ADDED' | 'MODIFIED' | 'DELETED';

export interface Watch {
  /** Throws if the watch has broken, or work that a change began has failed, so that missed events cannot pass for no events. */
  assertUnbroken(): void;
  /** Also throws if it has broken. */
  stop(): Promise<void>;
}

/** Reports each object that exists as ADDED before it returns, and then every change in order. */
export async function watch(
  kube: Kube,
  type: Type,
  onChange: (change: Change, object: Manifest) => unknown,
  { namespace, labelSelector }: Selection = {},
): Promise<Watch> {
  const stopping = new AbortController();
  let failure: unknown;
  const fail = (error: unknown) => stopping.signal.aborted || (failure ??= error);
  const report = (change: Change, object: Manifest) =>
    void Promise.resolve(onChange(change, object)).catch(fail);

  const path = await kube.path(type, namespace);
  // Version 0 lists from the API server's cache, which can always watch on from there.
  const list = await kube.call('GET', path, { query: { labelSelector, resourceVersion: '0' } });
  for (const item of list.items) report('ADDED', { apiVersion: type.apiVersion, kind: type.kind, ...item });

  async function follow(resourceVersion: string) {
    // The API server may end a watch at any time.
    while (!stopping.signal.aborted) {
      const query = { labelSelector, resourceVersion, watch: 'true', allowWatchBookmarks: 'true' };
      const input = await kube.open('GET', path, { query, signal: stopping.signal });
      for await (const line of createInterface({ input })) {
        const { type: change, object } = JSON.parse(line);
        if (change === 'ERROR') throw new Error(object.message);
        resourceVersion = object.metadata.resourceVersion;
        if (change !== 'BOOKMARK') report(change, object);
      }
    }
  }

  const following = follow(list.metadata.resourceVersion).catch((cause) =>
    fail(new Error(`The watch of ${path} broke: ${cause}`, { cause })),
  );
  function assertUnbroken() {
    if (failure) throw failure;
  }
  return {
    assertUnbroken,
    async stop() {
      stopping.abort();
      await following;
      assertUnbroken();
    },
  };
}

export interface Recorded {
  change: Change;
  object: Manifest;
  /** Orders changes across kinds, since one etcd stores them all. */
  revision: number;
}

/** Keeps every change to the objects of a kind. */
export async function record(kube: Kube, type: Type, selection?: Selection) {
  const changes: Recorded[] = [];
  const keep = (change: Change, object: Manifest) =>
    changes.push({ change, object, revision: Number(object.metadata.resourceVersion) });
  const running = await watch(kube, type, keep, selection);
  return {
    changes() {
      running.assertUnbroken();
      return changes;
    },
    stop: running.stop,
  };
}
