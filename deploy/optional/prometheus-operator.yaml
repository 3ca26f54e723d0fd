# Generated from alerts.yaml by `npm run generate`. Do not edit it in this repository.
#
# The scrape and the alerts, for the Prometheus Operator:
#   kubectl apply -f deploy/optional/prometheus-operator.yaml
# kube-prometheus-stack takes up only objects whose `release` label is the name of its Helm release, so put yours there.
# The namespace is the one that Crossplane runs in.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: function-userdata
  namespace: crossplane-system
  labels:
    release: kube-prometheus-stack
spec:
  selector:
    matchLabels:
      pkg.crossplane.io/function: function-userdata
  podMetricsEndpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: function-userdata
  namespace: crossplane-system
  labels:
    release: kube-prometheus-stack
spec:
  groups:
    - name: function-userdata
      rules:
        - alert: UserDataRolloutStalled
          expr: sum by (reason) (rate(function_userdata_conditions_total{type="UserDataStalled", status="True"}[10m])) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: A rollout has stalled and needs a person ({{ $labels.reason }}).
            description: 'A machine may be out of service. Find it with: kubectl userdata status KIND -A'
        - alert: UserDataNotReady
          expr: sum by (reason) (rate(function_userdata_conditions_total{type="UserDataReady", status="False", reason!="Pending"}[10m])) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The user data of an XR is not ready ({{ $labels.reason }}).
            description: 'Its machines cannot be created or changed. Find it with: kubectl userdata status KIND -A'
        - alert: UserDataChangeBlocked
          expr: sum(rate(function_userdata_conditions_total{type="UserDataCurrent", reason="Blocked"}[10m])) > 0
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: A change to user data cannot go ahead.
            description: 'The machine keeps its old content. Find the cause with: kubectl userdata status KIND -A'
        - alert: UserDataRolloutHalted
          expr: sum(rate(function_userdata_conditions_total{type="UserDataCurrent", reason="Halted"}[10m])) > 0
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: A change to user data is halted.
            description: 'A turn has failed, or somebody ran kubectl userdata halt. See which with: kubectl userdata status KIND -A'
        - alert: FunctionUserDataCallsFailing
          expr: sum by (outcome) (rate(function_userdata_calls_total{outcome!="ok"}[10m])) > 0
          for: 15m
          labels:
            severity: critical
          annotations:
            summary: Calls to function-userdata fail ({{ $labels.outcome }}).
            description: Crossplane applies nothing for these XRs. Their Synced condition has the cause.
        - alert: FunctionUserDataSlow
          expr: histogram_quantile(0.99, sum by (le) (rate(function_userdata_call_duration_seconds_bucket[10m]))) > 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: More than one call in a hundred to function-userdata takes over a second.
            description: Give it more CPU or replicas, or compose fewer machines in one XR.
        - alert: FunctionUserDataRefusingConnections
          expr: sum by (cause) (rate(function_userdata_refused_connections_total{cause!="handshake"}[10m])) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: function-userdata refuses a client's certificate ({{ $labels.cause }}).
            description: If the client is Crossplane, no XR that uses the function can reconcile.
        - alert: FunctionUserDataDown
          expr: absent(function_userdata_call_duration_seconds_count)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No replica of function-userdata is running, or none is scraped.
            description: While it is down, no XR that uses it can reconcile. Machines are not affected.
