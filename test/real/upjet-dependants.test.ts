// A machine's volume and attachment outlast it, with no `replaceWith`. Real function-go-templating composes them, and
// real upjet attaches the volume.
import { afterAll, expect, test } from '@jest/globals';
import { composed } from './support/composites.js';
import { eventually } from './support/eventually.js';
import { reconcile } from './support/examples.js';
import { Group } from './support/processes.js';
import { composeStep, templateStep } from './support/steps.js';
import { attachmentType, instance, lookAgain, selectingAttachment, volumeType } from './support/upjet.js';
import { script, startSite } from './support/upjet-site.js';
import { record } from './support/watch.js';

const running = new Group();
afterAll(() => running.stop());

// The usual way to give one resource another's ID in a Go template.
const DEPENDANTS = `
{{ with dig "resources" "web" "resource" "status" "atProvider" "id" "" .observed }}
---
apiVersion: ${volumeType.apiVersion}
kind: ${volumeType.kind}
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: volume
    gotemplating.fn.crossplane.io/ready: "True"
spec:
  forProvider: {size: 10}
---
apiVersion: ${attachmentType.apiVersion}
kind: ${attachmentType.kind}
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: attachment
    gotemplating.fn.crossplane.io/ready: "True"
spec:
  forProvider: {volumeId: data, instanceId: {{ quote . }}}
{{ end }}
`;

test.concurrent.each([
  ['DeleteFirst', { onChange: 'Replace', strategy: 'DeleteFirst' }],
  ['CreateFirst', { onChange: 'Replace', strategy: 'CreateFirst' }],
  ['by-hand', { onChange: 'Annotate' }],
])(
  '%s: a volume that is composed only while its machine is observed is kept and moved',
  async (name, entry) => {
    const { kube, home, cloud, xr, publish, machine, runs } = await startSite(
      running,
      `dependants-${name.toLowerCase()}`,
      [composeStep({ web: instance('web') }), templateStep(DEPENDANTS)],
      entry,
    );
    const attachment = await eventually(async () => (await composed(kube, xr, attachmentType))[0] ?? false);
    await kube.waitFor(attachment, 'Ready');
    const [volume] = await composed(kube, xr, volumeType);
    const volumes = running.add(await record(kube, volumeType, { namespace: home }));
    const isLost = () => volumes.changes().some(({ change }) => change === 'DELETED');

    await publish(script('second'));
    if (entry.onChange === 'Annotate') {
      await kube.waitFor(xr, 'UserDataCurrent', { reason: 'ReinstallRequired' });
      await kube.delete(await machine('web'));
    }
    await eventually(() => expect(String(cloud.volumes.get('data')?.userData)).toBe(script('second')), {
      giveUp: isLost,
    });
    await runs(script('second'));
    await reconcile(kube, xr);

    expect(await composed(kube, xr, volumeType)).toMatchObject([{ metadata: { uid: volume.metadata.uid } }]);
    expect(await composed(kube, xr, attachmentType)).toMatchObject([
      { spec: { forProvider: { instanceId: cloud.running()[0].id } } },
    ]);
  },
);

test.concurrent(
  'an attachment follows a server that was deleted in Nova and made again by upjet',
  async () => {
    const web = instance('web');
    const { kube, cloud, xr, machine, setSteps } = await startSite(running, 'dependants-nova', [
      composeStep({ web }),
    ]);
    // So the attachment is younger than the machine's object, and older than its next server.
    await setSteps([composeStep({ web, disk: selectingAttachment })]);
    await kube.waitFor(
      await eventually(async () => (await composed(kube, xr, attachmentType))[0] ?? false),
      'Ready',
    );
    const [old] = cloud.running();

    cloud.remove(old);
    await eventually(() => old.state === 'deleted');
    await kube.patch(await machine('web'), lookAgain());

    await eventually(() => expect(cloud.volumes.get('data')?.state).toBe('running'));
  },
);
