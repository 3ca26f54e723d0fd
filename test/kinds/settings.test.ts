import { describe, expect, test } from '@jest/globals';
import { kindFinder } from '../../src/kinds/index.js';
import { readComposite } from '../../src/model/composite.js';
import { formatFieldPath } from '../../src/model/field-path.js';
import { withEdits } from '../../src/model/json-value.js';
import { whyBlocked } from '../../src/rollout/change/policy.js';
import { valueOf } from '../../src/server/wire/index.js';
import { readMachine } from '../../src/sources/machine.js';
import { machineStatus } from '../real/support/machine-status.js';
import { inObject } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { EXCLUSIVE, instance, machineWith, PROTECTIONS, STATES } from './settings.js';

const findKind = kindFinder();
const kindOf = (machine: Body) => findKind(valueOf(machine));

function causeOf(act, desired: Body, live = desired) {
  const xr = { composes: () => false };
  const machine = readMachine('web', valueOf(desired), kindOf(desired), readComposite(valueOf({})), xr);
  return whyBlocked(machine, valueOf(live), act);
}

function exclusiveFieldOf(machine: Body) {
  const path = kindOf(machine).exclusiveField?.(valueOf(machine));
  return path && formatFieldPath(path);
}

test.each(PROTECTIONS)('%s with %j: %s is blocked by %s', (title, spec, act, cause) => {
  expect(causeOf(act, machineWith(title, spec))).toEqual(cause && expect.stringContaining(cause));
});

test.each(EXCLUSIVE)('%s with %j: CreateFirst is ruled out by %s', (title, spec, field) => {
  expect(exclusiveFieldOf(machineWith(title, spec))?.slice(-(field?.length ?? Infinity))).toBe(field);
});

test.each(STATES)('%s with %j that reports %j: ready is %s', (title, spec, atProvider, ready) => {
  const machine = machineWith(title, spec);
  const status = { ...machineStatus(machine, true), atProvider };
  expect(kindOf(machine).ready(valueOf({ ...machine, status }))).toBe(ready);
});

test('an exclusive field is found in a version that has a list of one object', () => {
  const machine = machineWith('Azure LinuxVirtualMachine', { forProvider: { osDisk: [{ name: 'os' }] } });
  expect(exclusiveFieldOf(machine)).toBe('spec.forProvider.osDisk[0].name');
});

test('deleting a machine in an Object is never said to rebuild it', () => {
  expect(causeOf('Delete', inObject(machineWith('KubeVirt', {})))).toContain('outlive its wrapper');
});

describe("KubeVirt's instance ID", () => {
  test('does not block when it is a UUID that KubeVirt gave to the live machine alone', () => {
    const live = machineWith('KubeVirt', instance({ domain: { firmware: { uuid: 'random' } } }));
    expect(causeOf('Delete', machineWith('KubeVirt', {}), live)).toBeUndefined();
  });

  test('is the name with a config drive, and Crossplane gives a successor the same name', () => {
    const machine = machineWith('KubeVirt', {});
    machine.spec.template.spec.volumes.push({ name: 'init', cloudInitConfigDrive: {} });
    expect(causeOf('Delete', machine)).toContain('metadata.name');
  });
});

describe("an ORC Server's spare ports", () => {
  const withSpares = (names: string) => ({
    ...machineWith('ORC', {}),
    metadata: { annotations: { 'userdata.fn.crossplane.io/spare-ports': names } },
  });
  const desired = withSpares('spare-a, spare-b');
  const spares = [{ portRef: 'spare-a' }, { portRef: 'spare-b' }];
  const onSpares = machineWith('ORC', { resource: { ports: spares } });
  const successorEdits = (old: Body) => kindOf(desired).successorEdits(valueOf(desired), valueOf(old));

  test('allow CreateFirst, unless one of them is among its own', () => {
    expect(exclusiveFieldOf(desired)).toBeUndefined();
    expect(exclusiveFieldOf(withSpares('spare-a,web'))).toBe('spec.resource.ports');
  });

  test('go to every other successor', () => {
    expect(successorEdits(desired)).toEqual([{ path: ['spec', 'resource', 'ports'], value: spares }]);
    expect(successorEdits(onSpares)).toEqual([]);
  });
});

const notSynced = { type: 'Synced', status: 'False', reason: 'ReconcileError', message: '#cloud-config' };

test.each([
  ['InstanceV2', { atProvider: { powerState: 'error' } }, 'powerState is error'],
  ['InstanceV2', { atProvider: { powerState: 'any text: at all' } }, 'powerState is not active'],
  ['InstanceV2', { atProvider: { powerState: 'active' } }, undefined],
  ['InstanceV2', { conditions: [notSynced] }, 'Synced is False, with the reason ReconcileError'],
  ['ORC', { resource: { status: 'ERROR' } }, 'its status in Nova is ERROR'],
  ['KubeVirt', { printableStatus: 'ErrImagePull' }, 'its status is ErrImagePull'],
  ['Metal3', { operationalStatus: 'error' }, 'operationalStatus is error'],
  ['VM Operator', { powerState: 'PoweredOff' }, 'powerState is PoweredOff'],
])('%s that reports %j: the trouble is %s', (title, status, trouble) => {
  const machine = { ...machineWith(title, {}), status };
  const object = { ...inObject(machine), status: { atProvider: { manifest: machine } } };
  expect([machine, object].map((it) => kindOf(it).trouble(valueOf(it)))).toEqual([trouble, trouble]);
});

describe("Equinix's reinstall option", () => {
  const device = (reinstall: unknown = null) => valueOf(machineWith('(jet)', { forProvider: { reinstall } }));
  const [on, off] = [{ enabled: true }, { enabled: false }];

  test.each([
    [undefined, undefined, true, on],
    [off, off, true, on],
    [undefined, on, false, off],
    [undefined, [on], false, [off]],
    [{ preserveData: true }, on, false, { preserveData: true, ...off }],
    [undefined, undefined, false, undefined],
    [on, on, false, on],
    [[on], [on], false, [on]],
  ])('composed as %j and live as %j, switched to %s, is %j', (composed, live, enabled, expected) => {
    const desired = device(composed);
    const edits = findKind(desired).reinstall(desired, device(live), enabled);
    expect(withEdits(desired, edits).at(['spec', 'forProvider', 'reinstall']).json()).toEqual(expected);
  });
});
