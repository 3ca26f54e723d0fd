# Alert rules, for Prometheus' `rule_files`. With the Prometheus Operator, apply prometheus-operator.yaml instead.
#
# The metrics name no XR, so an alert says that something is wrong, and `kubectl userdata status` says where.
# Crossplane calls the function for each XR about once a `ttl`. If yours is over 5 minutes, lengthen the windows.
groups:
  - name: function-userdata
    rules:
      - alert: UserDataRolloutStalled
        expr: sum by (reason) (rate(function_userdata_conditions_total{type="UserDataStalled", status="True"}[10m])) > 0
        # Longer than the window, so that one bad reconcile raises no alert.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'A rollout has stalled and needs a person ({{ $labels.reason }}).'
          description: 'A machine may be out of service. Find it with: kubectl userdata status KIND -A'

      - alert: UserDataNotReady
        expr: sum by (reason) (rate(function_userdata_conditions_total{type="UserDataReady", status="False", reason!="Pending"}[10m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'The user data of an XR is not ready ({{ $labels.reason }}).'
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
        # AwaitingWave and AwaitingApproval have no alert, because a change is meant to wait there for days.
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
          summary: 'Calls to function-userdata fail ({{ $labels.outcome }}).'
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
        # A port scan or a TCP probe counts as `handshake`, and says nothing about Crossplane's certificate.
        expr: sum by (cause) (rate(function_userdata_refused_connections_total{cause!="handshake"}[10m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "function-userdata refuses a client's certificate ({{ $labels.cause }})."
          description: If the client is Crossplane, no XR that uses the function can reconcile.

      - alert: FunctionUserDataDown
        # Every replica has this series from its start, before any call.
        expr: absent(function_userdata_call_duration_seconds_count)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of function-userdata is running, or none is scraped.
          description: While it is down, no XR that uses it can reconcile. Machines are not affected.
