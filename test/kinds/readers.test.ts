// Content that is not for cloud-init goes to the field that its own program reads.
import { describe, expect, test } from '@jest/globals';
import { KINDS } from '../../src/kinds/index.js';
import { inObject } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { Fleet, NEW, OLD } from './fleet.js';
import { instance, machineWith } from './settings.js';

const ignition = (user: string) =>
  `{"ignition": {"version": "3.4.0"}, "passwd": {"users": [{"name": "core", "gecos": "{{${user}}}"}]}}`;
const [FIRST, SECOND] = [ignition('one'), ignition('two')];
const ANSWERS = '<?xml version="1.0"?>\n<unattend xmlns="urn:schemas-microsoft-com:unattend"/>';

const policy = (entry: Body) => ({ machines: [{ settle: '0s', ...entry }] });
const root = { name: 'root', containerDisk: { image: 'registry.example.org/guest' } };
const kubevirt = (...volumes: Body[]) => machineWith('KubeVirt', instance({ volumes: [root, ...volumes] }));
const volumesOf = (fleet: Fleet) => fleet.resource('vm').spec.template.spec.volumes.slice(1);
const composedSecret = { name: expect.stringMatching(/^userdata-vm-/) };

/** The content is held through an edit and the loss of its source, and then replaced. */
async function expectWholeLife(vm: Body, [first, second]: string[], entry: Body = {}) {
  const fleet = await new Fleet({ vm }, policy(entry)).publish(first);
  const { spec } = fleet.resource('vm');
  for (const content of [first, second, undefined]) {
    await fleet.publish(content);
    expect([fleet.resource('vm').spec, fleet.userDataOf('vm')]).toEqual([spec, first]);
  }
  fleet.world.composition.input = policy({ ...entry, onChange: 'Replace' });
  await fleet.publish(second);
  expect([fleet.userDataOf('vm'), fleet.reasons[1]]).toEqual([second, 'UpToDate']);
  expect(fleet.secrets.length).toBeLessThan(2);
}

describe('Ignition', () => {
  const machines = {
    KubeVirt: kubevirt(),
    'VM Operator': machineWith('VM Operator', {}),
    vSphere: machineWith('vspherevm', {}),
  };

  test.each(Object.keys(machines))(
    'on %s is held and replaced, and so is cloud-init for it',
    async (title) => {
      await expectWholeLife(machines[title], [FIRST, SECOND]);
      await expectWholeLife(machines[title], [FIRST, NEW]);
      await expectWholeLife(machines[title], [OLD, SECOND]);
    },
  );

  test.each([[[]], [[{ name: 'init', cloudInitNoCloud: {} }]]])(
    'gets a config drive on KubeVirt with the volumes %j',
    async (volumes) => {
      const fleet = await new Fleet({ vm: kubevirt(...volumes) }).publish(FIRST);
      expect(volumesOf(fleet)).toMatchObject([{ cloudInitConfigDrive: { secretRef: composedSecret } }]);
      expect(fleet.notices).toEqual([]);
    },
  );

  test('gets one in an Object too', async () => {
    const fleet = await new Fleet({ vm: inObject(kubevirt()) }).publish(FIRST);
    expect(JSON.stringify(fleet.resource('vm').spec)).toContain('cloudInitConfigDrive');
  });

  test('stays on the NoCloud volume of a machine that was given it there', async () => {
    const fleet = await new Fleet({ vm: kubevirt() }, policy({ onChange: 'Replace' })).publish(FIRST);
    const [{ name, cloudInitConfigDrive }] = volumesOf(fleet);
    const noCloud = { name, cloudInitNoCloud: cloudInitConfigDrive };
    const { metadata } = fleet.world.api.patch(fleet.resource('vm'), {
      spec: instance({ volumes: [root, noCloud] }),
    });
    await fleet.publish(FIRST);

    expect([volumesOf(fleet), fleet.resource('vm').metadata.uid, fleet.reasons[1]]).toEqual([
      [noCloud],
      metadata.uid,
      'UpToDate',
    ]);
    expect(fleet.notices).toEqual([expect.stringContaining('volumes[1].cloudInitNoCloud.secretRef, where')]);
  });

  test('gets a warning for as long as a VM Operator machine has it in cloudInit', async () => {
    const fleet = await new Fleet({ vm: machines['VM Operator'] }, policy({ onChange: 'Replace' })).publish(
      FIRST,
    );
    expect(fleet.notices).toEqual([]);
    const rawCloudConfig = fleet.resource('vm').spec.bootstrap.vAppConfig.properties[0].value.from;
    fleet.world.api.patch(fleet.resource('vm'), {
      spec: { bootstrap: { vAppConfig: null, cloudInit: { rawCloudConfig } } },
    });
    expect((await fleet.publish(FIRST)).notices).toEqual([expect.stringContaining('rawCloudConfig, where')]);
    expect((await fleet.publish(SECOND)).notices).toEqual([]);
  });

  test('gets no warning on a machine that still has earlier content for cloud-init', async () => {
    const fleet = await new Fleet({ vm: kubevirt() }).publish(OLD);
    expect((await fleet.publish(FIRST)).notices).toEqual([]);
  });

  test('is not rolled out onto a disk that has booted before', async () => {
    const fleet = new Fleet({ vm: machineWith('KubeVirt', {}) }, policy({ onChange: 'Replace' }));
    await (await fleet.publish(FIRST)).publish(SECOND);
    expect([fleet.reasons[1], fleet.messages]).toEqual([
      'Blocked',
      expect.stringContaining('Ignition would not run'),
    ]);
  });

  test("gets a vApp property on VM Operator, and no cloudInit, which the operator's webhook would refuse", async () => {
    const fleet = await new Fleet({ vm: machines['VM Operator'] }).publish(FIRST);
    expect(fleet.resource('vm').spec.bootstrap).toEqual({
      vAppConfig: {
        properties: [
          { key: 'guestinfo.ignition.config.data', value: { from: { ...composedSecret, key: 'user-data' } } },
          { key: 'guestinfo.ignition.config.data.encoding', value: { value: 'base64' } },
        ],
      },
    });
  });

  test.each([
    ['NoCloud', kubevirt(), { networkdata: 'version: 2\n' }],
    ['v1alpha2 or later', { ...machines['VM Operator'], apiVersion: 'vmoperator.vmware.com/v1alpha1' }, {}],
  ])('gets a warning about %s where it cannot be moved', async (text, vm, spec) => {
    expect((await new Fleet({ vm }, {}, { spec }).publish(FIRST)).notices).toEqual([
      expect.stringContaining(text),
    ]);
  });
});

describe('a Windows answer file', () => {
  const sysprep = { name: 'answers', sysprep: { secret: { name: 'own' } } };
  const opaque = { format: 'Opaque' };

  test('goes to the sysprep volume, and no other volume is added', async () => {
    const fleet = await new Fleet({ vm: kubevirt(sysprep) }, policy(opaque)).publish(ANSWERS);
    expect(volumesOf(fleet)).toEqual([{ name: 'answers', sysprep: { secret: composedSecret } }]);
    expect([fleet.userDataOf('vm'), fleet.notices]).toEqual([ANSWERS, []]);
  });

  test('is held and replaced like any content', async () => {
    await expectWholeLife(kubevirt(sysprep), [ANSWERS, `${ANSWERS}\n`], opaque);
    await expectWholeLife(kubevirt(sysprep), [ANSWERS, NEW], opaque);
  });

  test("is the only content that takes the place of the Composition's own", async () => {
    const fleet = await new Fleet({ vm: kubevirt(sysprep) }).publish('#ps1\nNew-Item C:\\ready.txt\n');
    expect(volumesOf(fleet)).toEqual([
      sysprep,
      { name: 'cloudinitdisk', cloudInitNoCloud: { secretRef: composedSecret } },
    ]);
  });

  test('gets a warning on a machine with no sysprep volume, which stays when only the Composition has one', async () => {
    const resources = { vm: kubevirt() };
    const fleet = await new Fleet(resources, policy(opaque)).publish(ANSWERS);
    expect(fleet.notices).toEqual([expect.stringContaining('Give it a sysprep volume')]);

    resources.vm = kubevirt(sysprep);
    expect((await fleet.publish(ANSWERS)).notices).toEqual([expect.stringContaining('may not have read it')]);
  });
});

describe('vSphere', () => {
  const vsphere = (forProvider: Body) => machineWith('vspherevm', { forProvider });
  const forProviderOf = (fleet: Fleet) => fleet.resource('vm').spec.forProvider;

  test.each([
    { extraConfig: { 'guestinfo.userdata': NEW } },
    { extraConfig: { 'guestinfo.userdata': btoa(NEW), 'guestinfo.userdata.encoding': 'b64' } },
    { vapp: [{ properties: { 'user-data': btoa(NEW) } }] },
  ])('reads its own %j', async (forProvider) => {
    expect((await new Fleet({ vm: vsphere(forProvider) }).publish(OLD)).userDataOf('vm')).toBe(NEW);
  });

  test('uses the vApp property that the Composition names, and keeps it when that stops', async () => {
    const resources = { vm: vsphere({ vapp: [{ properties: { 'user-data': '', hostname: 'web' } }] }) };
    const fleet = await new Fleet(resources).publish(NEW);
    const before = forProviderOf(fleet);
    expect(before).toMatchObject({ vapp: [{ properties: { 'user-data': btoa(NEW), hostname: 'web' } }] });
    expect(before.extraConfig).toEqual({ 'disk.EnableUUID': 'TRUE' });

    resources.vm = vsphere({});
    expect(forProviderOf(await fleet.publish(NEW))).toEqual(before);
  });

  test.each([
    [undefined, 1],
    [false, 0],
  ])(
    'with extraConfigRebootRequired %s, an Update takes %d turns',
    async (extraConfigRebootRequired, turns) => {
      const fleet = new Fleet(
        { vm: vsphere({ extraConfigRebootRequired }) },
        { machines: [{ onChange: 'Update' }] },
      );
      await (await fleet.publish(OLD)).publish(NEW);
      expect([fleet.userDataOf('vm'), fleet.world.tickets().length]).toEqual([NEW, turns]);
    },
  );

  test("leaves the Composition's encoding key to an entry of kinds that was written for it", async () => {
    const vm = vsphere({ extraConfig: { 'guestinfo.userdata.encoding': 'base64' } });
    const fieldPath = 'spec.forProvider.extraConfig[guestinfo.userdata]';
    const kinds = [{ group: vm.apiVersion.split('/')[0], kind: vm.kind, fieldPath, encoding: 'Base64' }];
    expect((await new Fleet({ vm }, { kinds }).publish(OLD)).userDataOf('vm')).toBe(OLD);
  });
});

test('each kind knows what reads its user data on Windows, or what to do because nothing does', () => {
  const unknown = KINDS.filter(
    ({ carriers: { userData } }) => !userData.windowsAgent === !userData.windowsScriptAdvice,
  );
  expect(unknown.map(({ title }) => title)).toEqual([]);
});

test('Replace does not delete a Linode Instance along with the Disk that its XR composes', async () => {
  const disk = { apiVersion: 'instance.linode.upbound.io/v1alpha1', kind: 'Disk', spec: { forProvider: {} } };
  const fleet = new Fleet({ vm: machineWith('Linode', {}), disk }, policy({ onChange: 'Replace' }), {
    namespaced: false,
  });
  await (await fleet.publish(OLD)).publish(NEW);
  expect([fleet.reasons[1], fleet.userDataOf('vm')]).toEqual(['Blocked', OLD]);
});
