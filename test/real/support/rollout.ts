// The setting of the rollout tests: XRs of one Composition whose machines share one ConfigMap.
import { expect } from '@jest/globals';
import { guestOf, kindRow, machineOf } from '../../support/kinds/machines.js';
import { boundComposite, type CompositeOptions, defineComposite, strictSpec } from './composites.js';
import type { ControlPlane } from './control-plane.js';
import { delayDeletion } from './deletion.js';
import { eventually } from './eventually.js';
import { isTerminating } from './fleet.js';
import type { Selection } from './kube.js';
import {
  condition,
  configMap,
  configMapType,
  type Manifest,
  namespace,
  paused,
  ref,
  secretType,
  type Type,
} from './manifests.js';
import { Group, run } from './processes.js';
import { type ProviderOptions, startProvider } from './provider.js';
import { composeStep, userdataStep } from './steps.js';
import { isAdmitted, mostAtOnce } from './tickets.js';
import { record } from './watch.js';

const prefix = 'userdata.fn.crossplane.io';
const revisionType = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'CompositionRevision' };

export const content = (release: string) => `#cloud-config\nruncmd: [echo ${release}]\n`;

/** One of the function's annotations. */
export const mark = (object: Manifest, name: string) => object.metadata.annotations?.[`${prefix}/${name}`];

export const uidOf = (object: Manifest): string => object.metadata.uid;
export const names = (objects: Manifest[]) => objects.map(({ metadata }) => metadata.name).sort();
export const ownerOf = (object: Manifest): Manifest | undefined => object.metadata.ownerReferences?.[0];
export const owners = (objects: Manifest[]) => objects.map((object) => ownerOf(object).name).sort();

export interface SceneOptions extends Pick<ProviderOptions, 'readyAfter'> {
  /** The XR's kind. Each scene has its own, and so its own Composition and budget. */
  kind: string;
  scope?: CompositeOptions['scope'];
  /** A title in the table of kinds. */
  machine?: string;
  /** The input's one entry, but for its source. */
  entry: Manifest;
  /** How many XRs. They are dealt out over three namespaces. */
  count?: number;
  /** How many machines each XR has. */
  machines?: number;
  /** Whether the scene runs a function of its own, which it may stop. */
  ownFunction?: boolean;
  /** The input's other fields. */
  input?: Manifest;
  /** Whether the source is optional. */
  optional?: boolean;
  /** Steps between the one that composes the machines and the function. */
  earlierSteps?: Manifest[];
  statusSchema?: Manifest;
  /** Matches the reconcile errors that the case causes on purpose. */
  expectedErrors?: RegExp;
  /** Whether the case ends by deleting its XRs. */
  deletesXrs?: boolean;
  /** Given when the Composition starts without the step: gives the machine its user data in another way. */
  withoutStep?: (machine: Manifest) => void;
}

interface Variation {
  entry?: Manifest;
  input?: Manifest;
  editMachine?: (machine: Manifest) => void;
}

export type Scene = Awaited<ReturnType<typeof startScene>>;

/**
 * Brings up the XRs with the release "first", and waits until they are ready. The history starts there.
 * A machine that is given the release "broken" never becomes ready.
 */
export async function startScene(cluster: ControlPlane, options: SceneOptions, functionName?: string) {
  const { kube } = cluster;
  const {
    kind,
    scope = 'Namespaced',
    count = 1,
    optional,
    withoutStep,
    earlierSteps = [],
    statusSchema,
  } = options;
  const machineNames = Array.from({ length: options.machines ?? 1 }, (_, index) => `machine-${index}`);
  const total = count * machineNames.length;
  const name = kind.toLowerCase();
  const group = new Group();

  const tenants = ['a', 'b', 'c'].map((tenant) => `${name}-${tenant}`);
  await Promise.all([name, ...tenants].map((it) => kube.apply(namespace(it))));
  const source = { name: 'boot', namespace: name };
  const publish = (release: string) => kube.apply(configMap(source, { userdata: content(release) }));
  await publish('first');

  const row = kindRow(options.machine ?? 'InstanceV2');
  const machineScope = scope === 'Namespaced' ? 'Namespaced' : 'Cluster';
  const apiVersion = Object.keys(row.apiVersions).findLast((it) => row.apiVersions[it] === machineScope);
  const machineType = { apiVersion, kind: row.kind };
  function machineStep(edit?: (machine: Manifest) => void) {
    const machine = { ...machineOf(row, apiVersion), metadata: { labels: { scene: name } } };
    edit?.(machine);
    return composeStep(Object.fromEntries(machineNames.map((it) => [it, machine])));
  }
  /** The Composition's steps, with changes to the function's entry and input, and to the machines. */
  function pipelineWith({ entry, input, editMachine }: Variation = {}) {
    const userData = [{ configMapRef: { ...source, optional } }];
    const machines = [{ userData, settle: '0s', ...options.entry, ...entry }];
    return [
      machineStep(editMachine),
      ...earlierSteps,
      userdataStep({ machines, ...options.input, ...input }, functionName),
    ];
  }

  const xrNames = Array.from({ length: count }, (_, index) => `${name}-${index}`);
  // By owner and not by label, because Crossplane takes its labels off an object before it deletes it.
  const owned = (object: Manifest) => ownerOf(object)?.kind === kind;
  const composed = async (type: Type, selection?: Selection) =>
    (await kube.list(type, selection)).filter(owned);
  async function recordComposed(type: Type, selection?: Selection) {
    const { changes } = group.add(await record(kube, type, selection));
    return () => changes().filter(({ object }) => owned(object));
  }
  const secrets = () => composed(secretType);
  const userDataOf = async (machine: Manifest) =>
    guestOf(machine, row.usesSecret ? await secrets() : []).userData?.toString();

  const provider = group.add(
    await startProvider(kube, [machineType], {
      labelSelector: `scene=${name}`,
      readyAfter: options.readyAfter,
      becomesReady: async (machine) => (await userDataOf(machine)) !== content('broken'),
    }),
  );
  const pipeline = withoutStep ? [machineStep(withoutStep)] : pipelineWith();
  const composite = await defineComposite(kube, {
    kind,
    scope,
    pipeline,
    specSchema: strictSpec,
    statusSchema,
  });

  /** What a user applies: claims where there are claims, and otherwise the XRs. */
  const fronts = await Promise.all(
    xrNames.map((xrName, index) => {
      const metadata = {
        name: xrName,
        namespace: scope === 'Cluster' ? undefined : tenants[index % 3],
      };
      return kube.apply(composite[scope === 'Legacy' ? 'claim' : 'xr'](metadata));
    }),
  );
  for (const front of fronts) await kube.waitFor(front, 'Ready');
  const xrs = scope === 'Legacy' ? await Promise.all(fronts.map((it) => boundComposite(kube, it))) : fronts;
  await eventually(() => expect(provider.ready()).toHaveLength(total));
  provider.reset();

  const ticketSelection = { labelSelector: `${prefix}/budget` };
  const machineSelection = { labelSelector: `scene=${name}` };
  const ticketChanges = await recordComposed(configMapType, ticketSelection);
  const secretChanges = await recordComposed(secretType);
  const machineChanges = await recordComposed(machineType, machineSelection);
  const xrRecord = group.add(await record(kube, composite.type));
  const tickets = () => composed(configMapType, ticketSelection);
  const live = () => provider.machines().filter((machine) => !isTerminating(machine));
  const reasons = async () =>
    (await kube.list(composite.type)).map((xr) => condition(xr, 'UserDataCurrent')?.reason).sort();

  const { setPipeline } = composite;
  let passes = 0;
  async function reconcile(rounds: number, which = xrs, status = 'True') {
    for (let round = 0; round < rounds; round++) {
      const spec = { pass: ++passes };
      await Promise.all(
        which.map(async (xr) => {
          const observedGeneration = (await kube.patch(xr, { spec })).metadata.generation;
          await eventually(async () => {
            const synced = condition(await kube.get(xr), 'Synced');
            return synced.status === status && synced.observedGeneration >= observedGeneration;
          });
        }),
      );
    }
  }

  /** What a reconcile could write, as the API server now has it. */
  async function written() {
    const objects = [
      ...(await composed(machineType, machineSelection)),
      ...(await secrets()),
      ...(await tickets()),
    ];
    const told = ({ type, reason, message }: Manifest) => [type, reason, message];
    return {
      versions: objects.map(({ metadata }) => `${metadata.name} ${metadata.resourceVersion}`),
      conditions: (await kube.list(composite.type)).map(({ status }) => status.conditions.map(told)),
    };
  }

  return {
    kube,
    fronts,
    xrs,
    provider,
    source: ref(configMapType, source.name, source.namespace),
    /** Selects the XRs' objects, except those that Crossplane is deleting. */
    ownSelector: `crossplane.io/composite in (${names(xrs)})`,
    /** The XRs' objects of a kind. */
    composed,
    /** Keeps every change to the XRs' objects of a kind, from now on. */
    record: recordComposed,
    expectedErrors: options.expectedErrors,
    publish,
    secrets,
    tickets,
    userDataOf,
    /** The XRs' reasons for UserDataCurrent, sorted. */
    reasons,
    ticketChanges,
    secretChanges,
    machineChanges,
    machineOf: (xr: Manifest) => live().find((machine) => ownerOf(machine).uid === uidOf(xr)),
    /** Puts the step in the Composition, with these changes to its entry. */
    setEntry: (entry?: Manifest) => setPipeline(pipelineWith({ entry })),
    pipelineWith,
    setPipeline,
    removeStep: () => setPipeline([machineStep()]),

    /** The steps of the revision that an XR now uses. */
    async stepsOf(xr: Manifest): Promise<string[]> {
      const { spec } = await kube.get(xr);
      const revision = await kube.get(
        ref(revisionType, (spec.crossplane ?? spec).compositionRevisionRef.name),
      );
      return revision.spec.pipeline.map(({ step }: Manifest) => step);
    },

    /** Waits until UserDataCurrent has this reason, and gives its message. */
    async reported(object: Manifest, reason: string): Promise<string> {
      const current = await kube.waitFor(object, 'UserDataCurrent', { reason });
      return condition(current, 'UserDataCurrent').message;
    },

    /** The most tickets that were admitted at once. */
    mostAdmitted: () => mostAtOnce(ticketChanges(), isAdmitted),

    /** Forces more reconciles of XRs, by default all, than a turn would need to delete a machine. */
    reconcile: (which?: Manifest[]) => reconcile(6, which),
    /** The same, for XRs whose reconciles end with Synced false. */
    reconcileUnsynced: () => reconcile(6, xrs, 'False'),

    delayDeletion: (object: Manifest) => delayDeletion(kube, object),

    /** Waits until several reconciles in a row write nothing. */
    quiet: () =>
      eventually(async () => {
        const before = await written();
        await reconcile(3);
        expect(await written()).toEqual(before);
      }),

    /** The XRs' conditions of this type, in every version since the history started. */
    conditions: (type: string) =>
      xrRecord.changes().map(({ object }) => ({ uid: uidOf(object), ...condition(object, type) })),

    /** Waits until every machine is ready with this release, every XR says so, and no ticket is left. */
    converged: (release: string, timeout?: number) =>
      eventually(
        async () => {
          expect(provider.ready()).toHaveLength(total);
          for (const machine of provider.machines()) expect(await userDataOf(machine)).toBe(content(release));
          expect(await reasons()).toEqual(xrs.map(() => 'UpToDate'));
          expect(await tickets()).toEqual([]);
        },
        { timeout },
      ),

    /** No machine has come, gone or had its spec changed since the history started. */
    expectUntouched: () =>
      expect(provider.history()).toEqual({
        created: [],
        updated: [],
        deleted: [],
        overlaps: [],
        minReady: total,
      }),

    /**
     * Runs commands as a user would, with XR and MACHINE set as the manual sets them. Other Compositions have machines
     * of the same kind, so those get a selector, as the manual advises. kubectl's own validation is left out, because
     * on a busy machine it times out fetching the schemas of all the providers' CRDs.
     */
    shell: (commands: string, variables?: Record<string, string>) =>
      run(
        'bash',
        [
          '-eu',
          '-o',
          'pipefail',
          '-c',
          commands
            .replaceAll('"$MACHINE"', `$& -l scene=${name}`)
            .replaceAll('kubectl replace', '$& --validate=false'),
        ],
        {
          env: {
            ...cluster.env,
            ...variables,
            XR: `${kind}.${composite.type.apiVersion.split('/')[0]}`,
            MACHINE: `${row.kind}.${apiVersion.split('/')[0]}`,
          },
        },
      ),

    async stop() {
      // So that its XRs take no more time from the other scenes.
      await Promise.all((await kube.list(composite.type)).map((xr) => kube.patch(xr, paused(true))));
      await group.stop();
    },
  };
}
