import { expect, test } from '@jest/globals';
import { readYamlFile } from '../../support/examples.js';
import { eventually } from '../support/eventually.js';
import { ref } from '../support/manifests.js';
import { sharedCluster } from '../support/shared.js';

const [podMonitor, rule] = readYamlFile('deploy/optional/prometheus-operator.yaml');

test('the PrometheusRule has the rules that promtool is tested with', () => {
  expect(rule).toMatchObject({ kind: 'PrometheusRule', metadata: podMonitor.metadata });
  expect(rule.spec).toEqual(readYamlFile('deploy/optional/alerts.yaml')[0]);
});

test.each([2, 1] as const)(
  'the PodMonitor finds the pods and the port that Crossplane %i makes',
  async (major) => {
    const { kube } = await sharedCluster(major);
    const [{ metadata }] = readYamlFile('deploy/function.yaml');
    const installed = ref({ apiVersion: 'pkg.crossplane.io/v1', kind: 'Function' }, metadata.name);
    const { template } = await eventually(async () => {
      const { currentRevision } = (await kube.get(installed)).status;
      const all = await kube.list({ apiVersion: 'apps/v1', kind: 'Deployment' });
      return all.find((it) => it.metadata.name === currentRevision).spec;
    });

    expect(template.metadata.labels).toMatchObject(podMonitor.spec.selector.matchLabels);
    expect(template.spec.containers[0].ports).toContainEqual(
      expect.objectContaining({ name: podMonitor.spec.podMetricsEndpoints[0].port, containerPort: 8080 }),
    );
  },
);
