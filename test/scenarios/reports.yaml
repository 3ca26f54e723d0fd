# What a machine's own record and the XR's conditions say of a change, and what blocks one.

- name: an outdated machine records why it waits, and for what
  input: {machines: [{onChange: Replace, approval: Manual}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {state: {server: {queueingSince: null, pending: {state: AwaitingApproval, changed: [boot], token: /./}}}}
  - {approve: true, until: Queued, then: {saysNot: To approve, state: {server: {pending: {state: AwaitingTurn, token: null}}}}}
  - {until: Preparing, then: {state: {server: {pending: {state: Replacing}}}}}
  - then: {state: {server: {pending: null}}, machines: {server: {outdated: false}}}

- name: a machine stays labelled when its turn is given up for a missing source, and loses its note afterwards
  input: &replace {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - {put: {Secret boot: null}, reconciles: 1, then: {machines: {server: {outdated: true}}}}
  - {then: {tickets: [], state: {server: {released: null}}, machines: {server: {outdated: true}}}}

- name: a machine that is current stays unlabelled when its turn ends without its source
  input: *replace
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {put: {Secret boot: null}, seconds: 300, then: {tickets: [], machines: {server: {outdated: false}}}}

- name: a machine that was there before and ignores changes gets a label, and no record
  input: {machines: [{onChange: Ignore}]}
  steps:
  - step: false
  - {step: true, then: {state: {server: {v: null}}}}
  - put: {Secret boot: A}
    then: {machines: {server: {outdated: true}}, says: its user data has changed, state: {server: {v: null}}}

- name: a template is no longer outdated in the response that writes it, and one that is only written to still is
  scope: Claimed
  machines: {template: {is: LaunchTemplate}, device: {is: native}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    reconciles: 1
    then: {says: 'device: boot changed. Its spec has', machines: {template: {has: B, outdated: false}, device: {has: B, outdated: true}}}

- name: a write that has been approved is announced first, so that a stale view cannot undo it
  input: {machines: [{approval: Manual}]}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {approve: true, reconciles: 1, then: {says: is about to be given, machines: {template: {has: A, stamped: true}}}}

- name: a change of settings is named, and a source token does not approve it
  xr: {}
  input: {machines: [{onChange: Replace, approval: Manual, userData: [{name: one, inline: A}, {name: two, inline: B}]}]}
  steps:
  - {}
  - input: {machines: [{onChange: Replace, approval: Manual, userData: [{name: two, inline: B}, {name: one, inline: C}]}]}
    approveSource: C
    then: {current: AwaitingApproval, says: one and settings changed}

- name: an edit that comes with a change of ignoreChanges needs no approval
  xr: {}
  input: {machines: [{onChange: Replace, userData: [{name: one, inline: A}, {name: two, inline: B}]}]}
  steps:
  - {}
  - input: {machines: [{onChange: Replace, userData: [{name: one, inline: C}, {name: two, inline: B, ignoreChanges: true}]}]}
    then: {happened: [-server, +server]}

- name: a warning in any one of several changed parts needs approval, and one in a template that has not changed does not
  xr: {}
  input: {machines: [{onChange: Replace, settle: 0s, userData: [{secretRef: {name: one}}, {secretRef: {name: two}, template: true}]}]}
  steps:
  - put: {Secret one: A, Secret two: "#cloud-config\nhostnam: a\n"}
  - {put: {Secret one: B}, then: {happened: [-server, +server]}}
  - {put: {Secret one: C, Secret two: "#cloud-config\nhostnam: b\n"}, then: {current: AwaitingApproval}}

- name: a rebuild needs approval when a part that does not count in the hash has gone
  xr: {}
  input: {machines: [{onChange: Replace, userData: [{inline: A}, {secretRef: {name: token, optional: true}, ignoreChanges: true}]}]}
  steps:
  - put: {Secret token: "#!/bin/sh\ntoken"}
  - {put: {Secret token: null}, annotate: {rebuild: server=1}, then: {current: AwaitingApproval, says: a rebuild is requested, happened: []}}

- name: an onChange that a kind lacks is answered with those that it has
  input: {machines: [{onChange: Update}]}
  steps:
  - {put: {Secret boot: A}, then: {says: Use Annotate or Replace.}}

- name: a write is blocked by a policy that lacks Update, and by nothing that only protects from deletion
  input: {machines: [{onChange: Update, settle: 0s, maxUnavailable: 3}]}
  machines:
    a: {is: AWS Instance, spec: {managementPolicies: [Observe, Create, Delete]}}
    b: {is: AWS Instance, spec: {managementPolicies: [Observe, Create, Update], deletionPolicy: Orphan}}
    c: {is: AWS Instance, spec: {managementPolicies: ['*']}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {says: lack Update, machines: {a: {has: A}, b: {has: B}, c: {has: B}}}}

- name: a hook's message says what to do about it
  input: {machines: [{onChange: Replace, hooks: {drain: &job {manifest: {apiVersion: batch/v1, kind: Job}}, verify: *job}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Fail, verify: Fail}}
  - {put: {Secret boot: B}, until: Draining, then: {says: its drain hook is about to run}}
  - {reconciles: 1, then: {says: waits for its drain hook (Job}}
  - then: {says: 'Remove the cause, and delete that Job'}
  - {open: drain, then: {says: 'Correct the user data, or delete that Job'}}

- name: a hook that has ended is judged by its own step's condition, and stays for its logs
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: &task {apiVersion: example.org/v1, kind: Task}, condition: Drained}, verify: {manifest: *task, condition: Verified}}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - hookStatus: {drain: {conditions: [{type: Drained, status: 'True'}]}}
  - {hookStatus: {verify: {conditions: [{type: Verified, status: 'True'}]}}, then: {turns: {server: Settling}, hooks: [server drain, server verify]}}

- name: a damaged ticket is a stall, and its hooks stay
  input: {machines: [{onChange: Replace, hooks: {drain: *job}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {patch: {ticket: {data: {change: not JSON}}}, then: {stalled: Blocked, hooks: [server drain]}}

- name: a turn that is being given up is no stall
  input: {machines: [{onChange: Replace, approval: Manual}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {approve: true, until: Preparing}
  - {annotate: {approve: null}, until: Cancelling, then: {stalled: false}}

- name: a new machine that waits for its verdict says so, and is not called blocked
  input: {machines: [{hooks: {verify: {<<: *job, onCreate: true}}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {verify: Hang}, then: {current: UpToDate, says: 'is new, and waits', saysNot: up to date}}
  - {put: {Secret boot: B}, then: {current: ReinstallRequired, says: 'is new, and waits'}}

- name: an XR that is ready stays so while a turn's machine is verified
  input: {machines: [{onChange: Replace, hooks: {verify: {<<: *job, onCreate: true}}}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - {jobs: {verify: Hang}, reconciles: 0}
  - {xr: {status: {conditions: [{type: Ready, status: 'True'}]}}, then: {turns: {server: Verifying}, holdsXrUnready: false}}

- name: another resource with a machine's ID gets no warning where the machine is not replaced
  machines: {server: {is: InstanceV2}, record: {apiVersion: example.org/v1, kind: Record, withIdOf: server}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {saysNot: its cloud ID}}

- name: nor does it block a turn whose patterns all match, and they take nothing else
  input: {machines: [{onChange: Replace, replaceWith: [binding-*]}]}
  machines:
    server: {is: InstanceV2}
    record: {apiVersion: example.org/v1, kind: Record, withIdOf: server}
    binding-a: {apiVersion: example.org/v1, kind: Binding}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {happened: [-binding-a, -server, +server, +binding-a]}}

- name: a name that is fixed now blocks CreateFirst, though the machine's own was generated
  input: {machines: [{onChange: Replace, strategy: CreateFirst}]}
  machines: {server: {is: InstanceV2, metadata: {generateName: web-}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, machines: {server: {is: InstanceV2, metadata: {name: fixed, generateName: web-}}}, then: {current: Blocked}}

- name: a probe is refused for Windows, and for a kind that has no usual address
  xr: {}
  input:
    machines:
    - {match: {names: [windows]}, userData: [{inline: "#ps1\nhostname"}], hooks: &probe {verify: {cloudInit: {user: a, keySecretName: b, image: c}}}}
    - {userData: [{inline: A}], hooks: *probe}
  machines: {windows: {is: InstanceV2}, other: {is: Azure LinuxVirtualMachine}, host: {is: KubeVirt}}
  steps:
  - then: {says: [is for Windows, needs an address]}

- name: a cluster-scoped XR's records go in secretNamespace
  scope: Cluster
  xr: {spec: {userdata: A}}
  input: {machines: [{approval: Manual}]}
  steps:
  - then: {machines: {kept: {metadata: {namespace: crossplane-system}}}}

- name: content that was only written is put back without a turn, unless writing restarts the machine
  scope: Claimed
  input: {machines: [{onChange: Update, settle: 0s}]}
  machines: {harmless: {is: native}, accepted: {is: GCP Instance}, restarts: {is: AWS Instance}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {state: {restarts: {reinstalls: null}}}}
  - input: {machines: [{onChange: Replace, settle: 0s}]}
    put: {Secret boot: A}
    then: {happened: [-restarts, +restarts], machines: {harmless: {has: A}, accepted: {has: A}}}

- name: a machine whose spec has the new content is still replaced once onChange asks for that
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: GCP Instance}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {input: *replace, then: {happened: [-server, +server]}}

- name: a policy of the resource inside an Object blocks a write too
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: AWS Instance, wrapped: true, spec: {managementPolicies: [Observe, Create]}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: Blocked, says: lack Update}}

- name: a machine that lacks either its hash or the record of its spec is adopted only with approval
  input: *replace
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - state: {a: {written: null}}
    patch: {b: {metadata: {annotations: {userdata.fn.crossplane.io/hash: null}}}}
    put: {Secret boot: B}
    then: {happened: [], tickets: [], current: AwaitingApproval}

- name: a source token approves nothing on a machine that does not record what it was built from
  input: {machines: [{onChange: Replace, approval: Manual}]}
  steps:
  - {put: {Secret boot: A}, then: {state: {server: {digests: {parts: [[boot, /./]], others: [[input, /./]]}}}}}
  - {state: {server: {digests: null}}, put: {Secret boot: B}, approveSource: B, then: {current: AwaitingApproval}}

- name: nothing is said of what has changed once the key of the digests is lost
  input: *replace
  machines: &orc {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
  - {delete: secret, put: {Secret boot: B}, then: {says: 'server: its user data has changed'}}

- name: a template's warning counts when one of its values is among the changes, even in a record without each value
  xr: {spec: {zone: east}}
  input:
    machines:
    - onChange: Replace
      settle: 0s
      userData: [{secretRef: {name: boot}}, {name: input, inline: "#cloud-config\nhostnam: ((values.zone))\n", template: true}]
      values: {zone: {fromCompositeFieldPath: spec.zone}}
  steps:
  - put: {Secret boot: A}
  - {state: {server: {digests: {others: null}}}, put: {Secret boot: B}, then: {happened: [-server, +server]}}
  - {xr: {spec: {zone: west}}, put: {Secret boot: C}, then: {current: AwaitingApproval}}

- name: no source token is shown if any of the edited parts is a Secret's
  xr: {}
  input: {machines: [{onChange: Replace, approval: Manual, userData: [{secretRef: {name: boot}}, {configMapRef: {name: more}}]}]}
  machines: *orc
  steps:
  - put: {Secret boot: A, ConfigMap more: A}
  - {put: {Secret boot: B, ConfigMap more: B}, then: {current: AwaitingApproval, saysNot: source token}}

- name: a rebuild that is halted is called one
  input: *replace
  steps:
  - put: {Secret boot: A, ConfigMap crossplane-system/userdata-halt: {}}
  - {annotate: {rebuild: server=1}, then: {says: 'a rebuild is requested, but'}}

- name: putting a host's spec back does not count as its rebuild
  input: {machines: [{onChange: Update}]}
  machines: {host: {is: Metal3, spec: {online: true, image: {url: 'https://images.example.org/a.qcow2'}}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - input: {machines: [{onChange: Reinstall}]}
    annotate: {rebuild: host=1}
    put: {Secret boot: A}
    then: {machines: {host: {runs: A, boots: 2}}}

- name: a reinstall takes the label off with its write, and waiting for its Secret is no problem of the source
  scope: Claimed
  input: {machines: [{onChange: Reinstall}]}
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - {reconciles: 1, then: {ready: Available}}
  - {until: Writing, then: {machines: {server: {outdated: false}}}}

- name: a machine and a ticket that the XR does not control are still written to
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, patch: {server: &unowned {metadata: {ownerReferences: null}}}, reconciles: 1, then: {machines: {server: {outdated: true}}}}
  - until: Deleting
  - {patch: {ticket: *unowned}, reconciles: 1, then: {turns: {server: AwaitingDeletion}}}

- name: a stall gives a machine's false condition once
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - {seconds: 3601, then: {says: The machine reports Available=False}}

- name: a machine that is coming back is no stall, though a later change is blocked
  input: *replace
  steps:
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - delete: server
  - {patch: {server: {spec: {deletionPolicy: Orphan}}}, put: {Secret boot: B}, then: {current: Blocked, turns: {}, stalled: null}}
