# A health check for XRs and claims that use the function. Put your own group and kind in the key, then run:
#   kubectl patch configmap argocd-cm -n argocd --patch-file deploy/optional/argocd-health.yaml
#
# A sync with waves or hooks waits for whatever is Progressing or Suspended, and no other commit is synced meanwhile.
# That would hold up the very commit that reverts, approves or unpauses a rollout. So an XR in a rollout is Healthy,
# with a message that says how far it is, or else Degraded.
data:
  resource.customizations.health.example.org_XServer: |
    local conditions = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local synced = conditions.Synced or {}
    local ready = conditions.Ready or {}
    local available = conditions.UserDataReady or {}
    local current = conditions.UserDataCurrent or {}
    local stalled = conditions.UserDataStalled or {}

    local paused = synced.reason == "ReconcilePaused"
    local rolling = { Replacing = true, AwaitingTurn = true }
    local held = { AwaitingApproval = true, AwaitingWindow = true, AwaitingWave = true, Halted = true }

    local function health(status, condition)
      return { status = status, message = condition.message or condition.reason or "" }
    end

    if synced.observedGeneration ~= nil and synced.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Crossplane has not reconciled the latest spec yet." }
    elseif synced.status == "False" and not paused then
      return health("Degraded", synced)
    elseif available.reason == "FatalError" then
      -- A claim stays Synced when its XR cannot reconcile. This reason is the only sign.
      return { status = "Degraded", message = "Its XR cannot reconcile. See the XR's Synced condition." }
    elseif stalled.status == "True" then
      return health("Degraded", stalled)
    elseif available.status == "False" and available.reason ~= "Pending" then
      return health("Degraded", available)
    elseif current.reason == "Blocked" then
      return health("Degraded", current)
    elseif paused then
      return health("Healthy", synced)
    elseif rolling[current.reason] then
      return health("Healthy", current)
    elseif available.status == "False" then
      return health("Progressing", available)
    elseif ready.status ~= "True" then
      -- The change that is held may be the one that repairs the machine.
      return health(held[current.reason] and "Degraded" or "Progressing", ready)
    end
    -- Under onChange: Annotate a machine may be outdated for months. The message says so.
    return health("Healthy", current)
