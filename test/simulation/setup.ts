// What one seed's world is like: a kind, a fleet, and the Composition that it starts with.
import { attachmentTo } from '../fake-cluster/attachments.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import type { Random } from './random.js';

// Those that take turns come more than once, since they have the most ways to go wrong.
const CHANGES = [
  ['InstanceV2', 'Replace'],
  ['InstanceV2', 'Replace'],
  ['ORC', 'Replace'],
  ['Azure LinuxVirtualMachine', 'Replace'],
  ['GCP Instance', 'Replace'],
  ['jet', 'Replace'],
  ['InstanceV2', 'Replace', 'CreateFirst'],
  ['InstanceV2', 'Replace', 'CreateFirst'],
  ['GCP Instance', 'Replace', 'CreateFirst'],
  ['jet', 'Replace', 'CreateFirst'],
  ['jet', 'Replace', 'CreateFirst'],
  ['jet', 'Reinstall'],
  ['jet', 'Reinstall'],
  ['Metal3', 'Reinstall'],
  ['Metal3', 'Reinstall'],
  ['AWS Instance', 'Update'],
  ['AWS Instance', 'Update'],
  ['KubeVirt', 'Update'],
  ['Azure LinuxVirtualMachine', 'Annotate'],
  ['native', 'Annotate'],
  ['ORC', 'Ignore'],
];

export const MINUTE = 60_000;
export const MAX_MACHINES = 3;
/** Under `after`, every other machine of an XR waits for this one. */
export const FIRST_MACHINE = 'm0';
/** A ConfigMap that an earlier step fills with the first machine's cloud ID, as it would a DNS record. */
export const RECORD = 'record';

/** An earlier step composes it only while it observes the first machine. */
export const VOLUME = 'volume';
export const BAKE = 3 * MINUTE;
export const FIRST_WAVE = { env: 'dev' };
export const HALT = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace: 'crossplane-system', name: 'userdata-halt' },
};

export type Setup = ReturnType<typeof chooseSetup>;

export function chooseSetup(random: Random) {
  const [kind, onChange, strategy = 'DeleteFirst'] = random.pick(CHANGES);
  const row = kindRow(kind);
  const [apiVersion, scope] = random.pick(Object.entries(row.apiVersions));
  const takesTurns = ['Replace', 'Reinstall'].includes(onChange) || row.change === 'Restarts';
  const reprovisions = kind === 'Metal3';
  const uses = (probability: number) => takesTurns && random.chance(probability);
  return {
    row,
    apiVersion,
    namespaced: scope === 'Namespaced',
    version: random.pick(['2.4', '2.0'] as const),
    composites: random.pick([2, 3, 3, 4, 5]),
    /** The machines were there before the function. */
    adopts: random.chance(0.12),

    onChange,
    strategy,
    takesTurns,
    reprovisions,
    approval: random.pick(['Automatic', 'Automatic', 'Manual']),
    maxUnavailable: random.pick([1, 1, 2, 3]),
    budget: random.pick(['Fleet', 'Fleet', 'Fleet', 'Composite']),
    settle: random.pick([0, MINUTE / 2, 2 * MINUTE]),
    hasWindow: random.chance(0.25),
    drain: uses(0.5),
    verify: uses(0.5),
    hookKind: random.pick(['Job', 'Job', 'ConfigMap']),
    hasAttachments: onChange === 'Replace' && kind !== 'ORC' && uses(0.35),
    hasOrder: uses(0.25),
    rebuilds: (onChange === 'Replace' || reprovisions) && uses(0.4),

    /** XRs with the label `env: dev` go first. Only these policies make a machine run new content by themselves. */
    hasWaves: ['Replace', 'Reinstall'].includes(onChange) && uses(0.3),
    deadline: random.pick([10 * MINUTE, 60 * MINUTE]),
    verifiesOnCreate: random.chance(0.3),
    hasVolume: random.chance(0.3),

    sourceKind: random.pick(['Secret', 'ConfigMap']),
    optional: random.chance(0.2),
    hasToken: random.chance(0.3),
    maxLag: random.pick([0, 2, 4, 8]),
    faultRate: random.pick([0.003, 0.006, 0.015, 0.03]),
  };
}

/** The name of the machine that an object is, succeeds or is attached to. */
export const machineNameOf = (object: Body): string => object.metadata.labels.machine;

/** The earlier steps. They give the same objects each time, so that each is encoded only once. */
export function composerOf(setup: Setup) {
  const resources = Array.from({ length: MAX_MACHINES }, (_, n) => {
    const labels = { machine: `m${n}` };
    const machine = { ...machineOf(setup.row, setup.apiVersion), metadata: { labels } };
    const attachment = { ...attachmentTo(labels), metadata: { labels } };
    return { [`m${n}`]: machine, ...(setup.hasAttachments && { [`attachment-m${n}`]: attachment }) };
  });
  const volume = { apiVersion: 'example.org/v1', kind: 'Volume' };
  return (xr: Body, observed: Record<string, Body>): Record<string, Body> => {
    const composed = Object.assign({}, ...resources.slice(0, xr.spec.count));
    if (setup.strategy === 'CreateFirst') {
      const data = { id: observed[FIRST_MACHINE]?.status?.atProvider?.id ?? '' };
      composed[RECORD] = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'dns' }, data };
    }
    if (setup.hasVolume && observed[FIRST_MACHINE]) composed[VOLUME] = volume;
    return composed;
  };
}
