// Everything in a request that can grow.
import { readComposite } from '../../../src/model/composite.js';
import { jsonValue } from '../../../src/model/json-value.js';
import { reportSecret } from '../../../src/rollout/store/report.js';
import { attachmentTo } from '../../fake-cluster/attachments.js';
import { resourceName } from '../../fake-cluster/objects.js';
import { NEVER_READY } from '../../fake-cluster/providers.js';
import { GROUP, type World } from '../../fake-cluster/world.js';
import { kindRow, machineOf } from '../../support/kinds/machines.js';
import type { Body } from '../../support/wire.js';
import { cloudConfig, MACHINE, SOURCE } from '../workload.js';
import type { Job } from './story.js';

export interface Dimension {
  /** What is counted. */
  unit: string;
  /** The smaller size, alone and in a pair. Ten times that is at or near a limit, where there is one. */
  sizes: [alone: number, paired: number];
  grow(job: Job, size: number): void;
}

const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));
const mapOf = <T>(count: number, prefix: string, make: (n: number) => T) =>
  Object.fromEntries(times(count, (n) => [`${prefix}-${n}`, make(n)]));
const tokens = (count: number) => times(count, (n) => n.toString(16).padStart(16, '0'));
const script = (text: string | number) => `#!/bin/sh\necho ${text}\n`;
const labelled = (labels: Body): Body => ({ ...MACHINE, metadata: { labels } });

function compose(job: Job, prefix: string, count: number, make: (n: number) => Body = () => MACHINE) {
  Object.assign(job.composed, mapOf(count, prefix, make));
}

/** Adds machines with an entry of their own. */
function addGroup(job: Job, name: string, count: number, entry: Body, make?: (n: number) => Body) {
  compose(job, name, count, make);
  job.entries.push({ name, match: { names: [`${name}-*`] }, ...entry });
}

const allAtOnce = (count: number) => ({ budget: 'Composite', maxUnavailable: count });

function useValue(job: Job, name: string, definition: Body, placeholder = `((values.${name}))`) {
  job.values[name] = definition;
  job.lines.push(`echo '${placeholder}'`);
}

const hookOf = (env: Body[] = []) => ({
  manifest: {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: { template: { spec: { containers: [{ name: 'hook', args: ['((machine.name))'], env }] } } },
  },
});

/** Empty while the change is held. */
const fleetTicket = (world: World) =>
  world
    .tickets()
    .filter((it) => resourceName(it)?.startsWith('userdata-ticket-machine-'))
    .slice(0, 1);

/** Gives each of many XRs of the same kind an object like this one. */
function copyForOthers(world: World, { metadata: { name, labels }, ...object }: Body, count: number) {
  const { apiVersion, kind } = world.composites()[0];
  const first = world.api.revision;
  for (let n = first; n < first + count; n++) {
    const ownerReferences = [{ apiVersion, kind, name: `other-${n}`, uid: `other-${n}`, controller: true }];
    world.api.apply({
      ...object,
      metadata: { namespace: 'other', name: `${name}-${n}`, labels, ownerReferences },
    });
  }
}

const dimension = (unit: string, sizes: Dimension['sizes'], grow: Dimension['grow']) => ({
  unit,
  sizes,
  grow,
});

const throughTurns = (unit: string, sizes: Dimension['sizes'], grow: Dimension['grow']) =>
  dimension(unit, sizes, (job, size) => {
    job.playsWholeTurns = true;
    grow(job, size);
  });

const MACHINES = {
  machines: dimension('machines', [100, 100], (job, size) => compose(job, 'machine', size)),
  templates: dimension('machines with content of their own', [100, 20], (job, size) => {
    const userData = [{ inline: script('((machine.name))'), template: true }];
    addGroup(job, 'own', size, { userData });
  }),
  references: dimension('machines that each read a key of one Secret', [250, 20], (job, size) => {
    Object.assign(job.keys, mapOf(size, 'key', script));
    const forProvider = (n: number) => ({
      ...MACHINE.spec.forProvider,
      userdataSecretRef: { name: SOURCE.name, key: `key-${n}` },
    });
    const machine = (n: number) => ({ ...MACHINE, spec: { forProvider: forProvider(n) } });
    addGroup(job, 'keyed', size, { userData: [{ declared: {} }] }, machine);
  }),
  sources: dimension('machines that each read a Secret', [100, 20], (job, size) => {
    addGroup(job, 'sourced', size, { userData: [{ secretRef: { name: '((machine.name))' } }] });
    job.beforeCreation.push((world) =>
      times(size, (n) =>
        world.putSource('Secret', { ...SOURCE, name: `sourced-${n}` }, { userdata: script(n) }),
      ),
    );
  }),
  order: dimension('machines, half of them unready and the rest after those', [100, 20], (job, size) => {
    addGroup(job, 'unready', size / 2, { userData: [{ inline: script(NEVER_READY) }] });
    addGroup(job, 'later', size / 2, { after: ['unready'] });
  }),
  hosts: dimension('Metal3 hosts with composed BMC Secrets', [200, 20], (job, size) => {
    const host = machineOf(kindRow('Metal3'));
    compose(job, 'bmc', size, (n) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: `bmc-${n}` } }));
    addGroup(job, 'host', size, {}, (n) => ({
      ...host,
      spec: { ...host.spec, bmc: { credentialsName: `bmc-${n}` } },
    }));
  }),
  attachments: throughTurns('turns at once, each with an attachment', [50, 10], (job, size) => {
    compose(job, 'disk-attached', size, (n) => attachmentTo({ machine: `m${n}` }));
    const entry = { ...allAtOnce(size), replaceWith: ['disk-((machine.name))', 'spare-((machine.name))-*'] };
    addGroup(job, 'attached', size, entry, (n) => labelled({ machine: `m${n}` }));
  }),
  hooks: throughTurns('turns at once, each with two hooks', [50, 10], (job, size) =>
    addGroup(job, 'hooked', size, { ...allAtOnce(size), hooks: { drain: hookOf(), verify: hookOf() } }),
  ),
  successors: throughTurns('CreateFirst turns at once', [50, 10], (job, size) =>
    addGroup(job, 'succeeded', size, { ...allAtOnce(size), strategy: 'CreateFirst' }),
  ),
  opaque: dimension('machines with a v2 hash and a composed Secret', [100, 20], (job, size) =>
    compose(job, 'opaque', size, () => machineOf(kindRow('ORC'))),
  ),
  dependants: dimension('resources that are no longer composed during a turn', [300, 100], (job, size) => {
    compose(job, 'dependant', size, (n) => ({ apiVersion: 'example.org/v1', kind: 'Volume', spec: { n } }));
    job.inTurn.push(() => times(size, (n) => delete job.composed[`dependant-${n}`]));
  }),
  removed: dimension('machines that are no longer composed', [100, 20], (job, size) => {
    compose(job, 'removed', size, () => machineOf(kindRow('KubeVirt')));
    job.beforeEdit.push(() => times(size, (n) => delete job.composed[`removed-${n}`]));
  }),
};

const CONTENT = {
  bytes: dimension('bytes of cloud-config', [40_000, 300], (job, size) => {
    job.keys.config = cloudConfig(size);
    job.parts.push({ secretRef: { name: SOURCE.name, key: 'config' } });
  }),
  parts: dimension('parts', [6, 1], (job, size) => {
    job.parts.push(...times(size, (n) => ({ inline: script(n) })));
  }),
  values: dimension('values', [25, 15], (job, size) => {
    times(size, (n) => useValue(job, `v${n}`, { value: 'x' }));
  }),
  field: dimension(
    'bytes of an XR field as a value, beside one from the machine',
    [120_000, 120_000],
    (job, size) => {
      job.xr.spec.field = 'x'.repeat(size);
      useValue(job, 'field', { fromCompositeFieldPath: 'spec.field' });
      useValue(job, 'kind', { fromResourceFieldPath: 'kind' });
    },
  ),
  keys: dimension('unread keys of the Secret', [1000, 500], (job, size) => {
    Object.assign(job.keys, mapOf(size, 'unread', String));
  }),
};

const INPUT = {
  entries: dimension('entries', [20, 5], (job, size) => {
    times(size, (n) => addGroup(job, `entry${n}`, 1, {}));
  }),
  kinds: dimension('custom kinds', [20, 5], (job, size) => {
    const [custom] = kindRow('A kind from the input').input.kinds;
    job.input.kinds = times(size, (n) => ({ ...custom, kind: `Box${n}` }));
  }),
  namespaces: dimension('allowed namespaces', [500, 200], (job, size) => {
    job.input.allowedNamespaces = times(size, (n) => `namespace-${n}`);
  }),
  tokens: dimension('tokens in the input', [500, 100], (job, size) => {
    Object.assign(job.entry, { approval: 'Manual', approve: tokens(size) });
  }),
  manifest: throughTurns('items in a keyed list of a hook, at a hand-over', [500, 100], (job, size) => {
    const drain = hookOf(times(size, (n) => ({ name: `V${n}`, value: 'x' })));
    addGroup(job, 'drained', 2, { ...allAtOnce(2), strategy: 'CreateFirst', hooks: { drain } });
  }),
};

const AROUND = {
  approve: dimension('tokens in the approve annotation', [1400, 1400], (job, size) => {
    job.entry.approval = 'Manual';
    job.xr.metadata.annotations[`${GROUP}/approve`] = tokens(size).join();
  }),
  rebuild: dimension('items in the rebuild annotation', [60, 60], (job, size) => {
    job.xr.metadata.annotations[`${GROUP}/rebuild`] = times(size, (n) => `*x${n}*=a`).join();
  }),
  metadata: dimension('labels, annotations and fields of the XR', [500, 200], (job, size) => {
    for (const map of [job.xr.metadata.labels, job.xr.metadata.annotations, job.xr.spec])
      Object.assign(map, mapOf(size, 'key', String));
  }),
  resources: dimension('other composed resources', [300, 100], (job, size) =>
    compose(job, 'other', size, (n) => ({ apiVersion: 'example.org/v1', kind: 'Record', spec: { n } })),
  ),
  neighbour: throughTurns('keys of a composed ConfigMap, at a hand-over', [1000, 500], (job, size) => {
    job.composed.neighbour = { apiVersion: 'v1', kind: 'ConfigMap', data: mapOf(size, 'key', String) };
    job.entry.strategy = 'CreateFirst';
  }),
  context: dimension('keys of the pipeline context', [1000, 500], (job, size) => {
    job.context = mapOf(size, 'key', String);
  }),
  tickets: dimension("other XRs' tickets", [100, 50], (job, size) => {
    job.afterEdit.push((world) => {
      for (const ticket of fleetTicket(world)) copyForOthers(world, ticket, size);
    });
  }),
};

const HELD = {
  reports: dimension("other XRs' reports in an earlier wave", [100, 50], (job, size) => {
    job.input.waves = [{ name: 'dev', matchLabels: { wave: 'dev' } }];
    job.beforeEdit.push((world) => {
      const [xr] = world.composites();
      const placement = { composite: readComposite(jsonValue(xr)), secretNamespace: 'other' };
      const sources = times(5, (n) => ({ id: `source-${n}`, digest: 'old', since: 0 }));
      const [, report] = reportSecret({ sources, failed: {} }, 'dev', undefined, placement);
      copyForOthers(world, JSON.parse(JSON.stringify(report)), size);
    });
  }),
  halted: dimension("other XRs' failed tickets", [100, 50], (job, size) => {
    job.afterEdit.push((world) => {
      const failure = (ticket: Body) => ({ ...ticket.data, failed: 'true', change: '["another"]' });
      for (const ticket of fleetTicket(world))
        copyForOthers(world, { ...ticket, data: failure(ticket) }, size);
    });
  }),
  failures: throughTurns('turns at once that fail', [50, 10], (job, size) => {
    addGroup(job, 'failing', size, { maxUnavailable: size + 2, hooks: { verify: hookOf() } });
    job.beforeEdit.push((world) => (world.jobs.outcome = () => 'Fail'));
  }),
  kept: dimension('machines with a Secret each and a kept copy, half of them new', [100, 20], (job, size) => {
    const userData = [{ secretRef: { name: 'kept-((machine.name))' } }];
    addGroup(job, 'kept', size / 2, { approval: 'Manual', userData });
    job.beforeCreation.push((world) =>
      times(size, (n) =>
        world.putSource('Secret', { ...SOURCE, name: `kept-kept-${n}` }, { userdata: script(n) }),
      ),
    );
    job.afterEdit.push(() => compose(job, 'kept', size));
  }),
};

export const DIMENSIONS: Record<string, Dimension> = {
  ...MACHINES,
  ...CONTENT,
  ...INPUT,
  ...AROUND,
  ...HELD,
};
