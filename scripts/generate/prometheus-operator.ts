import { parse, stringify } from 'yaml';

const HEADER = `# Generated from alerts.yaml by \`npm run generate\`. Do not edit it in this repository.
#
# The scrape and the alerts, for the Prometheus Operator:
#   kubectl apply -f deploy/optional/prometheus-operator.yaml
# kube-prometheus-stack takes up only objects whose \`release\` label is the name of its Helm release, so put yours there.
# The namespace is the one that Crossplane runs in.
`;

/** The Operator reads neither a rule file nor the pods' `prometheus.io` annotations, but only objects of its own kinds. */
export function prometheusOperatorManifests(ruleFile: string): string {
  const manifest = (kind: string, spec: unknown) =>
    stringify(
      {
        apiVersion: 'monitoring.coreos.com/v1',
        kind,
        metadata: {
          name: 'function-userdata',
          namespace: 'crossplane-system',
          labels: { release: 'kube-prometheus-stack' },
        },
        spec,
      },
      { lineWidth: 0, singleQuote: true },
    );
  const podMonitor = manifest('PodMonitor', {
    selector: { matchLabels: { 'pkg.crossplane.io/function': 'function-userdata' } },
    podMetricsEndpoints: [{ port: 'metrics' }],
  });
  return `${HEADER}${podMonitor}---\n${manifest('PrometheusRule', parse(ruleFile))}`;
}
