# Health checks for XRs and claims that use the function, for Flux 2.5 or later. Put your own apiVersion and
# kind below, then copy `spec` into the Kustomization that applies the XRs.
#
# While Flux waits for health it applies no other commit, not even the one that reverts or approves a rollout.
# So an XR in a rollout is current or failed, and never in progress.
spec:
  wait: true
  # Long enough for a new machine to become ready. It is also the longest that a commit can be held up.
  timeout: 10m
  healthCheckExprs:
    - apiVersion: example.org/v1
      kind: XServer
      # Crossplane has not reconciled the latest spec yet, or it tries again after an error. A claim stays Synced
      # when its XR cannot reconcile, and the reason FatalError is the only sign.
      inProgress: >-
        status.conditions.exists(c,
          c.type == 'Synced' && has(c.observedGeneration) && c.observedGeneration != metadata.generation ||
          c.type == 'UserDataReady' && c.reason == 'FatalError')
      # The last case is a machine that is not ready, while the change that may repair it is held.
      failed: >-
        status.conditions.exists(c,
          c.type == 'UserDataStalled' && c.status == 'True' ||
          c.type == 'UserDataReady' && c.status == 'False' && c.reason != 'Pending' ||
          c.type == 'UserDataCurrent' && c.reason == 'Blocked') ||
        status.conditions.exists(c, c.type == 'Ready' && c.status != 'True') &&
        status.conditions.exists(c,
          c.type == 'UserDataCurrent' && c.reason in ['AwaitingApproval', 'AwaitingWindow', 'AwaitingWave', 'Halted'])
      current: >-
        status.conditions.exists(c,
          c.type == 'Synced' && c.reason == 'ReconcilePaused' ||
          c.type == 'UserDataCurrent' && c.reason in ['Replacing', 'AwaitingTurn']) ||
        status.conditions.exists(c, c.type == 'Ready' && c.status == 'True') &&
        !status.conditions.exists(c, c.type in ['Synced', 'UserDataReady'] && c.status == 'False')
