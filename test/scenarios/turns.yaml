- name: Replace deletes, waits until the object is gone, creates, and settles
  input: {machines: [{onChange: Replace}]}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
    then: {current: Replacing, ttl: 10, holdsXrUnready: true, tickets: [server Admitted], machines: {server: absent}}
  - seconds: 30
    then: {current: Replacing, says: not yet ready, machines: {server: {runs: B, created: 2, marked: false}}}
  - seconds: 30
    then: {says: its turn ends at 2026-01-05T12:06:30Z}
  - seconds: 299
    then: {tickets: [server Admitted]}
  - seconds: 1
    then: {current: UpToDate, ttl: 60, tickets: [], machines: {server: {created: 2}}}

- name: machines go one at a time, by name
  input: {machines: [{onChange: Replace}]}
  machines: &three {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then:
      tickets: [a Admitted]
      says: kubectl get configmaps --all-namespaces -l userdata.fn.crossplane.io/budget=
      machines: {a: {runs: B}, b: {runs: A, marked: true}, c: {runs: A}}
  - seconds: 300
    then: {tickets: [b Admitted], machines: {b: {runs: B}, c: {runs: A}}}

- name: unready machines go first, and a ready one waits for them
  input: {machines: [{match: {names: [a, c]}, onChange: Replace, settle: 0s}, {}]}
  machines: *three
  steps:
  - put: {Secret boot: A}
  - patch: {b: &unready {status: {conditions: [{type: Ready, status: 'False'}]}}, c: *unready}
    put: {Secret boot: B}
    then:
      current: AwaitingTurn
      says: waits for other machines of this XR
      tickets: []
      machines: {a: {runs: A}, b: {runs: A}, c: {runs: B}}

- name: a machine that its spec stops counts as ready
  input: {machines: [{onChange: Replace, settle: 0s}]}
  machines: {vm: {is: KubeVirt, spec: {runStrategy: Halted}}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - seconds: 30
    then: {current: UpToDate, tickets: [], machines: {vm: {has: B, status: {ready: false}}}}

- name: content that breaks its first machine stops there, and the correction has the same turn
  input: {machines: [{onChange: Replace, window: {schedule: 0 12 * * *, duration: 1h}}]}
  machines: *three
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - seconds: 7200
    then: {current: Replacing, tickets: [a Admitted], machines: {a: {created: 2}, b: {runs: A}, c: {runs: A}}}
  - put: {Secret boot: B}
    then: {tickets: [a Admitted], machines: {a: {runs: B, created: 3}, b: {runs: A}}}
  - seconds: 300
    then: {current: AwaitingWindow, tickets: [], machines: {b: {runs: A}}}

- name: unreadiness starts settle again
  input: {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {seconds: 200, patch: {server: *unready}}
  - {seconds: 50, patch: {server: {status: {conditions: [{type: Ready, status: 'True'}]}}}}
  - seconds: 299
    then: {tickets: [server Admitted]}
  - seconds: 1
    then: {tickets: []}

- name: a machine whose source goes in mid-turn is not created until it is back
  input: {machines: [{onChange: Replace}]}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {put: {Secret boot: null}, seconds: 3600}
  - then: {ready: SourceNotFound, holdsXrUnready: true, tickets: [server Admitted], machines: {server: absent}}
  - put: {Secret boot: C}
    then: {machines: {server: {runs: C, created: 2}}}

- name: the turn of a machine that leaves the Composition ends settle after it is gone
  input: {machines: [{onChange: Replace}]}
  machines: *three
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - machines: {b: {is: InstanceV2}}
    then: {says: left the Composition, tickets: [a Admitted], machines: {a: absent, b: {runs: A}}}
  - seconds: 300
    then: {tickets: [b Admitted]}

- name: deleting a ticket releases its turn
  input: {machines: [{onChange: Replace}]}
  machines: *three
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - delete: ticket
    then: {tickets: [b Admitted], machines: {a: {created: 2}, b: {runs: B}}}

- name: a ticket that Crossplane has forgotten is taken up again
  input: {machines: [{onChange: Replace, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - patch: {ticket: {data: {phase: Queued}}}
    forget: ticket
    put: {Secret boot: B}
    then: {current: UpToDate, tickets: [], machines: {server: {runs: B}}}

- name: a forgotten ticket that was admitted keeps its turn
  input: {machines: [{onChange: Replace, maxUnavailable: 2}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - forget: ticket
    put: {Secret boot: C}
    then: {current: Replacing, tickets: [server Admitted], machines: {server: {runs: C}}}

- name: a closed window holds the change, and no TTL passes its opening
  input: {machines: [{onChange: Replace, window: {schedule: 0 14 * * 1, duration: 1h, timeZone: Europe/Berlin}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: AwaitingWindow, says: 2026-01-05T13:00:00Z, events: [Normal AwaitingWindow], tickets: []}
  - seconds: 3575
    then: {ttl: 25, machines: {server: {runs: A}}}
  - seconds: 25
    then: {machines: {server: {runs: B}}}

- name: a revert before the turn disrupts nothing
  input: {machines: [{onChange: Replace, window: {schedule: 0 13 * * *, duration: 1h}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - put: {Secret boot: A}
    seconds: 3600
    then: {current: UpToDate, tickets: [], machines: {server: {created: 1, marked: false}}}

- name: an approval is for exactly one change
  input: {machines: [{onChange: Replace, approval: Manual, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then:
      current: AwaitingApproval
      says: kubectl annotate --overwrite -n team-a xserver.example.org/web userdata.fn.crossplane.io/approve=
      tickets: []
  - approve: true
    put: {Secret boot: C}
    then: {current: AwaitingApproval, machines: {server: {runs: A}}}
  - put: {Secret boot: B}
    then: {current: UpToDate, machines: {server: {runs: B}}}
  - put: {Secret boot: A}
    then: {current: AwaitingApproval, machines: {server: {runs: B}}}

- name: a claim is approved on the claim
  scope: Claimed
  input: {machines: [{onChange: Update, approval: Manual}]}
  machines: {device: {is: native}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {says: kubectl annotate --overwrite -n team-a server.example.org/web, machines: {device: {has: A}}}

- name: Reinstall keeps the hardware, and its option is on only during the turn
  scope: Claimed
  input: {machines: [{onChange: Reinstall, settle: 5s}]}
  machines: {device: {is: jet}}
  steps:
  - put: {Secret boot: A}
    then: {machines: {device: {forProvider: [billingCycle, hostname, metro, operatingSystem, plan, userDataSecretRef]}}}
  - {put: {Secret boot: B}, then: {machines: {device: {spec: {forProvider: {reinstall: {enabled: true}}}}}}}
  - seconds: 5
    then:
      current: UpToDate
      secrets: [crossplane-system]
      machines: &reinstalled
        device: {runs: B, created: 1, boots: 2, marked: false, spec: {forProvider: {reinstall: {enabled: false}}}}
  - input: null
    then: {machines: *reinstalled}
  - machines: {device: {is: jet, spec: {forProvider: {reinstall: {enabled: true}}}}}
    then: {machines: {device: {spec: {forProvider: {reinstall: {enabled: true}}}}}}

- name: Update on AWS waits for a turn, since it restarts the machine
  input: {machines: [{onChange: Update}]}
  machines: {a: {is: AWS Instance}, b: {is: AWS Instance}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {tickets: [a Admitted], machines: {a: {has: B, boots: 2, marked: true}, b: {has: A}}}
  - seconds: 300
  - seconds: 300
    then: {current: ReinstallRequired, tickets: [], machines: {a: {boots: 2}, b: {has: B, boots: 2, created: 1}}}

- name: an onChange that the kind lacks creates no machine, and never falls back to deleting
  input:
    machines:
    - {match: {names: [update]}, onChange: Update}
    - {match: {names: [reinstall]}, onChange: Reinstall}
    - {match: {names: [replace]}, onChange: Replace}
  machines: {update: {is: InstanceV2}, reinstall: {is: GCP}, replace: {is: KubeVirt, wrapped: true}}
  steps:
  - put: {Secret boot: A}
    then:
      ready: Unsupported
      says: [refuses new user data, has no reinstall, outlive its wrapper]
      machines: {update: absent, reinstall: absent, replace: absent}
  - input: null
  - input: {machines: [{onChange: Reinstall}]}
    put: {Secret boot: B}
    then: {ready: Unsupported, tickets: [], machines: {reinstall: {has: A, created: 1}}}

- name: Replace is Blocked where Crossplane would not delete the machine, or not make one
  input: {machines: [{onChange: Replace, maxUnavailable: 9}]}
  machines:
    orphan: {is: InstanceV2, spec: {deletionPolicy: Orphan}}
    observed: {is: InstanceV2, metadata: &imported {annotations: {crossplane.io/external-name: i-1}}, spec: {managementPolicies: [Observe]}}
    uncreated: {is: InstanceV2, metadata: *imported, spec: {managementPolicies: [Observe, Delete]}}
    imported: {is: InstanceV2, metadata: *imported}
    paused: {is: InstanceV2}
    used: {is: InstanceV2}
  steps:
  - {put: {Secret boot: A}, cloud: {i-1: A}}
  - put: {Secret boot: B}
    patch:
      paused: {metadata: {annotations: {crossplane.io/paused: 'true'}}}
      used: {metadata: {labels: {crossplane.io/in-use: 'true'}}}
    then:
      current: Blocked
      says: [is Orphan, lack Delete, lack Create, external-name, it is paused, a Usage protects it]
      tickets: []
      machines: {orphan: &kept {created: 1, runs: A}, observed: *kept, uncreated: *kept, imported: *kept, paused: *kept, used: *kept}

- name: Replace is Blocked by each provider's own protections
  input: {machines: [{onChange: Replace, maxUnavailable: 9}]}
  machines:
    unmanaged: {is: ORC, spec: {managementPolicy: unmanaged}}
    detached: {is: ORC, spec: {managedOptions: {onDelete: detach}}}
    aws: {is: AWS Instance, spec: {forProvider: {disableApiTermination: true}}}
    gcp: {is: GCP, spec: {forProvider: {deletionProtection: true}}}
    hetzner: {is: Hetzner, spec: {forProvider: {deleteProtection: true}}}
    kubevirt: {is: KubeVirt, spec: {runStrategy: Manual}}
    metal3: {is: Metal3, spec: {externallyProvisioned: true}}
    vsphere: {is: VM Operator, metadata: {annotations: {vmoperator.vmware.com/paused: ''}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then:
      current: Blocked
      says: [unmanaged, detach, disableApiTermination, deletionProtection, deleteProtection, Manual, externally provisioned, vmware.com/paused]
      tickets: []
      machines: {unmanaged: *kept, detached: *kept, aws: *kept, gcp: *kept, hetzner: *kept, kubevirt: *kept, metal3: *kept, vsphere: *kept}

- name: after a restore, nothing is dropped that the XR does not yet control
  input: {machines: [{onChange: Replace}]}
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - patch: {server: &restored {metadata: {ownerReferences: null}}, secret: *restored, ticket: *restored}
    put: {Secret boot: B}
    then: {secrets: [team-a], machines: {server: {runs: B, created: 3}}}

- name: a turn that has not begun is given up when its entry moves to another budget
  input: {machines: [{onChange: Replace}]}
  machines: {server: {is: ORC}}
  steps:
  - {put: {Secret boot: A}}
  - {secretQuota: 2, put: {Secret boot: B}, then: {tickets: [server Admitted]}}
  - {secretQuota: null, seconds: 60, input: {machines: [{onChange: Replace, budget: Composite}]}, then: {createdTickets: 1, machines: {server: {runs: B}}}}

- name: no turn begins while the XR lacks its status field, because its conditions may be frozen
  input: {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - {statusIsRefused: true, input: {statusFieldPath: status.own, machines: [{onChange: Replace}]}, put: {Secret boot: B}, then: {says: its XRD must declare, tickets: []}}
