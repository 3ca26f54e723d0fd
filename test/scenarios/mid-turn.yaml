# What a turn records at each step, and what it does when something happens between two of them.

- name: a finished hook is recorded together with the next step, and stays until then
  input: &hooked {machines: [{onChange: Replace, settle: 1m, hooks: &hooks {drain: &job {manifest: {apiVersion: batch/v1, kind: Job}}, verify: *job}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang, verify: Hang}}
  - {put: {Secret boot: B}, then: {ticket: {change: '/^\["\w{16}"\]$/'}}}
  - {open: drain, reconciles: 1, then: {happened: [-server], hooks: [server drain], ticket: {state: Deleting, drain: Succeeded}}}
  - {}
  - {open: verify, reconciles: 1, then: {hooks: [server verify], ticket: {state: Settling, verified: 'true'}}}

- name: a turn has begun once its machine is seen to go, and a new name leaves nothing to wait for
  crossplane: '2.0'
  input: &replace {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deleting, then: {ticket: {begun: null}}}
  - {reconciles: 1, then: {ticket: {state: AwaitingDeletion, begun: 'true'}}}
  - then: {ticket: {state: Settling, leaving: null}}

- name: a machine that is deleted by hand while it settles loses its attachment, and is verified again
  input: *hooked
  machines: &attached {server: {is: InstanceV2}, disk: {attachedTo: {}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {delete: server, reconciles: 2, then: {happened: [-server, -disk]}}
  - then: {happened: [+server, +disk, +server verify]}

- name: another edit stops the time that a machine has settled for
  input: *replace
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {put: {Secret boot: C}, reconciles: 1, then: {ticket: {state: Preparing, readySince: null}}}

- name: a revert during the drain begins another attempt
  input: *hooked
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, then: {states: [Restoring, Verifying, Settling], ticket: {attempt: '1', drain: null}}}

- name: a drain goes on while its source is not fetched, the XR is not synced, or the machine's record is damaged
  input: *hooked
  machines: {server: {is: InstanceV2}, other: {apiVersion: v1, kind: ConfigMap}}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {unanswered: Secret, then: &draining {states: [], turns: {server: Draining}, hooks: [server drain]}}
  - {unanswered: null, invalid: [other], then: *draining}
  - {invalid: [], state: {server: {v: 2}}, then: *draining}

- name: a resource of replaceWith that appears as the turn begins still goes before the machine
  input: {machines: [{onChange: Replace, replaceWith: [listed]}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - machines: {server: {is: InstanceV2}, listed: {apiVersion: example.org/v1, kind: Binding}}
    reconciles: 1
    then: {ticket: {state: Detaching, attachments: '[]'}}
  - then: {happened: [-listed, -server, +server, +listed]}

- name: an attachment that an earlier step has stopped composing is still deleted first
  input: *replace
  machines: *attached
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - {machines: {server: {is: InstanceV2}}, then: {happened: [-disk, -server, +server]}}

- name: a turn says what it is preparing
  input: *replace
  machines: &orc {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - {reconciles: 1, then: {says: waits for the Secret with its new user data}}
  - {patch: {server: {metadata: {ownerReferences: null}}}, reconciles: 1, then: {says: restore its owner reference}}

- name: an error is counted once in each pause, and forgotten two minutes after that
  input: *replace
  machines: {server: {is: InstanceV2}, other: {apiVersion: v1, kind: ConfigMap}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Claimed}
  - {invalid: [other], then: {ticket: {errors: '1'}}}
  - {seconds: 121, then: {ticket: {errors: '2'}}}
  - {seconds: 128, then: {ticket: {errors: '1'}}}

- name: a turn that is given up composes no Secret
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - input: {machines: [{onChange: Replace, window: {schedule: 0 3 * * *, duration: 1h}}]}
    reconciles: 1
    then: {turns: {server: Cancelling}, secrets: [team-a]}

- name: a lost part that was approved needs no second approval once the machine is gone
  xr: {}
  input: {machines: [{onChange: Replace, userData: [{inline: A}, {secretRef: {name: extra, optional: true}}]}]}
  steps:
  - put: {Secret extra: B}
  - put: {Secret extra: null}
  - {approve: true, until: Deleting}
  - {annotate: {approve: null}, then: {machines: {server: {runs: A}}}}

- name: a wiped host waits without its image while the Secret for a correction is refused
  input: &reinstall {machines: [{onChange: Reinstall, settle: 0s, hooks: {verify: *job}}]}
  machines: &host {server: {is: Metal3, spec: {online: true, image: {url: 'https://images.example.org/a.qcow2'}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deprovisioning}
  - {put: {Secret boot: C}, invalidKind: Secret, then: {turns: {server: Writing}, machines: {server: {boots: 1}}}}
  - {invalidKind: null, then: {tickets: [], machines: {server: {runs: C, boots: 2}}}}

- name: a host is verified after a wipe and a revert, even if the ticket missed the wipe
  input: *reinstall
  machines: *host
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deprovisioning}
  - {seconds: 1, reconciles: 0}
  - seconds: 1
    patch: {ticket: {data: {begun: null, drain: null}}}
    put: {Secret boot: A}
    then: {states: [Restoring, Starting, Verifying, Releasing], happened: [+server verify]}

- name: a wiped host gets its image back only once its ticket has forgotten the drain, which must not count twice
  input: *reinstall
  machines: *host
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deprovisioning}
  - {put: {Secret boot: A}, until: Restoring, then: {lacksImage: [server]}}
  - then: {lacksImage: [], current: UpToDate}

- name: a provider that polls slowly is asked half-way through a short settle
  input: {machines: [{onChange: Replace, settle: 10s}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {ttl: 5.556}}

- name: but not if that leaves it under five seconds
  input: {machines: [{onChange: Replace, settle: 8s}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {ttl: 8.889}}

- name: nor is a provider that watches its machines
  input: {machines: [{onChange: Replace, settle: 10s}]}
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {ttl: 10}}

- name: the turn of a machine that leaves the Composition just after its creation waits for that object to go
  input: {machines: [{onChange: Replace, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Creating}
  - patch: {server: {metadata: {finalizers: [provider]}}}
    machines: {}
    reconciles: 3
    then: {turns: {server: Removed}}
  - then: {tickets: []}

- name: a machine that leaves the Composition gives up its place in the queue, and is pinned while it has to stay
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Queued}
  - {machines: {renamed: {is: InstanceV2}}, reconciles: 1, then: {tickets: [], pinned: [server]}}

- name: a host that is being wiped keeps its record up to date
  input: *reinstall
  machines: *host
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deprovisioning}
  - {put: {Secret boot: A}, reconciles: 1, then: {turns: {server: Deprovisioning}, machines: {server: {marked: false}}}}
  - {put: {Secret boot: B}, then: {state: {server: {reinstalls: null}}}}

- name: a dying machine that the XR does not control stays desired, since Crossplane would forget it
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {patch: {server: {metadata: {ownerReferences: null, deletionTimestamp: '2026-01-05T12:00:00Z'}}}, reconciles: 1, then: {pinned: [server]}}

- name: a ticket that Crossplane has forgotten is desired again with its version, and its machine is pinned beside a successor
  input: {machines: [{onChange: Replace, strategy: CreateFirst}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {forget: ticket, state: {server: {changing: null}}, reconciles: 1, then: {pinned: [server], pinsTicket: true}}

- name: an attachment goes before the new machine is created, however soon the old one went
  input: *replace
  machines: *attached
  steps:
  - put: {Secret boot: A}
  - {delete: server, reconciles: 1}
  - {vanish: dying, reconciles: 1, then: {happened: [-disk, +server]}}

- name: a machine that its provider calls ready all through a restart or a reinstall is verified only afterwards
  bootSeconds: 600
  input:
    machines:
    - {match: {names: [device]}, onChange: Reinstall, <<: &at-once {maxUnavailable: 3, settle: 0s, hooks: {verify: {manifest: {apiVersion: batch/v1, kind: Job}}}}}
    - {onChange: Update, <<: *at-once}
  scope: Claimed
  machines: {device: {is: jet}, instance: {is: AWS Instance}, vm: {is: vspherevm}}
  steps:
  - put: {Secret boot: A}
  - seconds: 600
  - {put: {Secret boot: B}, then: {turns: {device: Starting, instance: Starting, vm: Starting}, hooks: []}}
  - {seconds: 600, then: {turns: {device: Verifying, instance: Verifying, vm: Verifying}}}

- name: a machine does not settle while its provider says that an operation is under way
  input: {machines: [{onChange: Reinstall}]}
  scope: Claimed
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {turns: {server: Settling}}}
  - patch: {server: {status: {conditions: [{type: Ready, status: 'True'}, {type: AsyncOperation, status: 'False', reason: Ongoing}]}}}
    reconciles: 1
    then: {turns: {server: Starting}}

- name: a reinstall that is reverted before its provider has seen it is not waited for without end
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  scope: Claimed
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, reconciles: 8, then: {machines: {server: {has: B, runs: A}}}}
  - {put: {Secret boot: A}, reconciles: 8, then: {machines: {server: {has: A, runs: A}}}}
  - {seconds: 1799, then: {turns: {server: Starting}}}
  - {seconds: 1, then: {current: UpToDate}}

- name: a reinstall with new content is waited for however long its provider is silent
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  scope: Claimed
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: UpToDate}}
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - {seconds: 3601, then: {turns: {server: Starting}, stalled: DeadlineExceeded}}

- name: a ticket that is being deleted allows nothing more, though a finalizer still holds it
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - patch: {ticket: {metadata: {finalizers: [example.org/hold], deletionTimestamp: '2026-01-05T12:00:00Z'}}}
    reconciles: 3
    then: {happened: []}

- name: a revert after a reinstall has finished is a reinstall like any other, however long it takes
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  scope: Claimed
  bootSeconds: 2000
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - seconds: 2000
  - put: {Secret boot: B}
  - {seconds: 2000, then: {current: UpToDate}}
  - put: {Secret boot: A}
  - {seconds: 1999, then: {turns: {server: Starting}}}
  - {seconds: 1, then: {current: UpToDate}}
