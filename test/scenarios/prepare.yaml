# Nothing is destroyed that cannot be rebuilt, and nothing is replaced for no reason.

- name: with the Secret quota full, the machine stays until its successor's Secret exists
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  machines: &orc {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - {secretQuota: 2, put: {Secret boot: B}}
  - then: {synced: false, turns: {server: Preparing}, machines: {server: {runs: A, created: 1}}}
  - secretQuota: null
  - seconds: 15
    then: {current: UpToDate, secrets: [team-a], machines: {server: {runs: B}}}

- name: content that is corrected after the delete gets the place of the Secret that was prepared
  input: *replace
  machines: *orc
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - {seconds: 30, secretQuota: 3}
  - put: {Secret boot: B}
    then: {turns: {server: AwaitingDeletion}}
  - {put: {Secret boot: C}, seconds: 30}
  - then: {machines: {server: {runs: C}}}

- name: a secretNamespace that is mistyped before the delete stops the turn
  scope: Claimed
  input: *replace
  machines: &jet {device: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {missingNamespaces: [typo], input: {<<: *replace, secretNamespace: typo}, put: {Secret boot: B}}
  - then: {synced: false, machines: {device: {runs: A, created: 1}}}

- name: a secretNamespace that is mistyped after the delete is not used for the successor
  scope: Claimed
  input: *replace
  machines: *jet
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {missingNamespaces: [typo], input: {<<: *replace, secretNamespace: typo}, put: {Secret boot: C}}
  - seconds: 30
    then: {synced: true, secrets: [crossplane-system], machines: {device: {runs: C, created: 2}}}

- name: a token that rotates during the delete reaches the successor
  input:
    machines:
    - onChange: Replace
      userData: [{secretRef: {name: boot}}, {secretRef: {name: token}, ignoreChanges: true}]
  machines: *orc
  bootSeconds: 30
  steps:
  - put: {Secret boot: A, Secret token: "#!/bin/sh\nfirst"}
  - seconds: 30
  - put: {Secret boot: B}
  - put: {Secret token: "#!/bin/sh\nsecond"}
  - seconds: 30
    then: {contains: {server: second}}

- name: an XR whose spec the API server refuses gets no turn
  input: *replace
  steps:
  - put: {Secret boot: A}
  - invalid: [server]
    machines: {server: {is: InstanceV2, spec: {forProvider: {flavorName: wrong}}}}
  - put: {Secret boot: B}
    then: {current: Blocked, says: not synced, tickets: [], machines: {server: {runs: A, created: 1}}}
  - invalid: []
    then: {current: UpToDate, machines: {server: {runs: B}}}

- name: an optional part that goes while the old machine terminates needs approval
  input: {machines: [{onChange: Replace, settle: 0s, userData: [{secretRef: {name: boot, optional: true}}]}]}
  xr: {}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {put: {Secret boot: null}, seconds: 30}
  - then: {current: AwaitingApproval, stalled: AwaitingApproval, holdsXrUnready: true, machines: {server: absent}}
  - approve: true
    then: {stalled: false, machines: {server: {has: null, created: 2}}}

- name: a hash that lost a character blocks, and replaces nothing
  input: *replace
  steps:
  - put: {Secret boot: A}
  - cutHash: server
    then: {current: Blocked, says: damaged, tickets: [], machines: {server: {created: 1}}}

- name: turning ignoreChanges on or off replaces no machine that has the same bytes
  input: {machines: [{onChange: Replace, userData: [{secretRef: {name: boot}}]}]}
  xr: {}
  machines: &both {inline: {is: InstanceV2}, referred: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - input: &ignoring {machines: [{onChange: Replace, settle: 0s, userData: [{secretRef: {name: boot}, ignoreChanges: true}]}]}
    then: {current: UpToDate, happened: []}
  - input: &counting {machines: [{onChange: Replace, settle: 0s, userData: [{secretRef: {name: boot}}]}]}
    then: {current: UpToDate, happened: []}

- name: turning ignoreChanges off needs approval when the bytes differ
  input: *ignoring
  xr: {}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - input: *counting
    then: {current: AwaitingApproval, says: only ignoreChanges settings, happened: []}
  - approve: true
    then: {machines: {server: {runs: B}}}

- name: a revert after a harmless write only puts the spec back
  machines: {vm: {is: GCP Instance}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {input: *replace, put: {Secret boot: A}, then: {current: UpToDate, happened: [], machines: {vm: {has: A}}}}

- name: a machine in its provider's error state stops the rollout
  input: *replace
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nboot-error"}
    then: {turns: {a: Starting}, machines: {b: {runs: A}}}

- name: a machine that is being deleted gets no new content
  machines: *orc
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - {delete: server, put: {Secret boot: B}, then: {synced: true, current: Replacing, machines: {dying: {has: A}}}}
  - seconds: 30
    then: {machines: {server: {runs: B, created: 2}}}

- name: no message says to delete a machine that would not come back new
  machines:
    detached: {is: ORC, spec: {managedOptions: {onDelete: detach}}}
    orphaned: {is: InstanceV2, spec: {deletionPolicy: Orphan}}
    wrapped: {is: KubeVirt, wrapped: true}
    host: {is: Metal3, spec: {bmc: {credentialsName: bmc}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: ReinstallRequired, says: cannot be replaced while, saysNot: Delete it}

- name: a running KubeVirt instance keeps its Secret until it restarts
  input: {machines: [{onChange: Update}]}
  machines: {vm: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {secrets: [team-a, team-a], pinned: [], machines: {vm: {has: B, runs: A}}}
  - restart: vm
    then: {secrets: [team-a]}

- name: a second userdata step is fatal
  steps:
  - put: {Secret boot: A}
  - laterInputs: [null]
    then: {fatal: Merge them}
  - laterInputs: [*replace]
    then: {fatal: Merge them}

- name: the ticket of an XR that was deleted with its dependents orphaned holds no budget
  input: {machines: [{onChange: Replace}]}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - orphanFor: other
  - put: {Secret boot: C}
    then: {says: --cascade=orphan, machines: {a: {runs: C}, b: {runs: B}}}

- name: only the machine that has a turn is pinned
  input: {machines: [{onChange: Replace}]}
  machines: {a: {is: InstanceV2}, b: {is: ORC}, c: {is: InstanceV2}}
  steps:
  - {put: {Secret boot: A}, then: {pinned: []}}
  - {put: {Secret boot: B}, then: {pinned: [a]}}
  - {seconds: 300, then: {pinned: [b]}}

- name: a machine that is renamed while its source is missing stays until the new one can be created
  machines: {old: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    machines: {new: {is: ORC}}
    then: {says: in case it was renamed, happened: [], machines: {old: {has: A}}}
  - put: {Secret boot: A}
    then: {secrets: [team-a], machines: {old: absent, new: {runs: A}}}

- name: a machine that moves to another API group leaves the old object its Secret
  scope: Claimed
  machines: {vm: {is: Azure LinuxVirtualMachine, apiVersion: compute.azure.upbound.io/v1beta2}}
  steps:
  - put: {Secret boot: A}
  - machines: {vm: {is: Azure LinuxVirtualMachine, apiVersion: compute.azure.m.upbound.io/v1beta1, metadata: {namespace: team-a}}}
    then: {secrets: [crossplane-system, team-a], happened: [+vm]}
