# A failure halts the same change, and one ConfigMap halts them all.

- name: a failed verify halts the edit whatever maxUnavailable is, and the correction goes to that machine first
  xr: {}
  xrs: [a]
  input: &shared
    machines:
    - &entry
      userData: [{configMapRef: {namespace: platform, name: boot}}]
      onChange: Replace
      maxUnavailable: 3
      settle: 5s
      hooks: {verify: {manifest: {apiVersion: batch/v1, kind: Job}}}
  steps:
  - {put: {ConfigMap platform/boot: A}, addXr: b}
  - {focus: b, xr: &paused {metadata: {annotations: {crossplane.io/paused: 'true'}}}, put: {ConfigMap platform/boot: X}}
  - xr: &resumed {metadata: {annotations: {crossplane.io/paused: null}}}
    then:
      tickets: [server Admitted]
      xrs: {a: {stalled: HookFailed}, b: {current: Halted, says: has failed on server of a/a, runs: [A]}}
  - {put: {ConfigMap platform/boot: B}, then: {xrs: {a: {runs: [B]}, b: {current: Halted, runs: [A]}}}}
  - {seconds: 5, then: {xrs: {a: {current: UpToDate}, b: {runs: [B]}}}}

- name: it halts the XR's other machines too, and a revert leaves them untouched
  xr: {}
  input: {machines: [{<<: *entry, budget: Composite, maxUnavailable: 1}]}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: X}
  - {input: {machines: [{<<: *entry, budget: Composite}]}, then: {says: 'b: boot changed, but the same change has failed on a.', happened: []}}
  - put: {ConfigMap platform/boot: A}
  - {seconds: 5, then: {current: UpToDate, machines: {a: {runs: A}, b: {created: 1}}}}

- name: one tenant's failure holds up the same content, and nobody's own change
  xrs: [a, b, c]
  input: &tenants {machines: [{onChange: Replace, settle: 0s, deadline: 10m, hooks: {verify: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret a/boot: A, Secret b/boot: A, Secret c/boot: A}
  - put: {Secret a/boot: X}
  - put: {Secret b/boot: B, Secret c/boot: X}
    then: {xrs: {a: {stalled: HookFailed}, b: {current: UpToDate, runs: [B]}, c: {current: Halted, runs: [A]}}}
  - {put: {Secret c/boot: C}, then: {xrs: {c: {runs: [C]}}}}

- name: while the failed content is not known, every edit may be the same
  xrs: [a, b]
  input: *tenants
  steps:
  - put: {Secret a/boot: A, Secret b/boot: A}
  - put: {Secret a/boot: X}
  - {xr: *paused, delete: report, put: {Secret b/boot: B}, then: {xrs: {b: {current: Halted}}}}

- name: a machine that misses the deadline has failed, so a tenant whose Secret is broken frees the budget
  xrs: [a, b]
  input: *tenants
  steps:
  - put: {Secret a/boot: A, Secret b/boot: A}
  - put: {Secret a/boot: "#!/bin/sh\nnever-ready"}
  - {put: {Secret b/boot: B}, then: {xrs: {b: {current: AwaitingTurn}}}}
  - {seconds: 601, then: {xrs: {a: {stalled: DeadlineExceeded}, b: {runs: [B]}}}}
  - {put: {Secret a/boot: null, Secret b/boot: C}, then: {xrs: {b: {runs: [C]}}}}

- name: a failed drain says nothing about the change
  xr: {}
  xrs: [a, b]
  input: {machines: [{<<: *entry, maxUnavailable: 1, deadline: 10m, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  steps:
  - {put: {ConfigMap platform/boot: A}, jobs: {drain: Fail}}
  - put: {ConfigMap platform/boot: B}
  - {seconds: 601, then: {turns: {server: Draining}, tickets: [server Admitted, server Queued]}}

- name: the same rebuild text is the same change, and so is an edit to the input
  xr: {}
  xrs: [a, b]
  input: {machines: [{<<: *entry, settle: 0s, userData: [{inline: A}]}]}
  steps:
  - {}
  - {jobs: {verify: Fail}, annotate: {rebuild: server=kernel}}
  - {jobs: {}, focus: b, annotate: {rebuild: server=kernel}, then: {xrs: {b: {current: Halted}}}}
  - {annotate: {rebuild: server=disk}, then: {happened: [-server, +server, +server verify]}}
  - {xr: *paused, input: {machines: [{<<: *entry, settle: 0s, userData: [{inline: X}]}]}}
  - {input: {machines: [{<<: *entry, userData: [{inline: B}]}]}, xr: *resumed, then: {xrs: {a: {runs: [B]}, b: {current: Halted}}}}

- name: a stranger's ConfigMap is no ticket
  input: {machines: [{onChange: Replace, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
    apply:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: squatter
        namespace: other
        labels: {userdata.fn.crossplane.io/budget: a192d998f0e1cc44}
        ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: theirs, uid: theirs}]
      data: {phase: Admitted, failed: 'true'}
  - {put: {Secret boot: B}, then: {current: UpToDate, machines: {server: {runs: B}}}}

- name: a paused XR loses its place in the queue after the deadline
  xrs: [a, b, c]
  input: {machines: [{onChange: Replace, settle: 5s, deadline: 10m}]}
  steps:
  - put: {Secret a/boot: A, Secret b/boot: A, Secret c/boot: A}
  - put: {Secret a/boot: B}
  - {put: {Secret b/boot: B}, then: {tickets: [server Admitted, server Queued]}}
  - {focus: b, xr: *paused, put: {Secret c/boot: B}, seconds: 5, then: {xrs: {c: {current: AwaitingTurn}}}}
  - {seconds: 600, then: {xrs: {c: {runs: [B]}}}}
  - {seconds: 5, xr: *resumed, then: {xrs: {b: {runs: [B]}}}}

- name: the switch stops an edit, a rebuild and a template's write, but no creation
  scope: Claimed
  input: {machines: [{match: {names: [rebuilt]}, userData: [{inline: A}], onChange: Replace, settle: 0s}, {onChange: Replace, settle: 0s}]}
  machines: &three {edited: {is: InstanceV2}, rebuilt: {is: InstanceV2}, template: {is: LaunchTemplate}}
  steps:
  - {put: {Secret boot: A}, then: {asks: [Secret team-a/boot]}}
  - put: {ConfigMap crossplane-system/userdata-halt: {}, Secret boot: B}
    annotate: {rebuild: rebuilt=1}
    machines: {<<: *three, new: {is: InstanceV2}}
    then: {current: Halted, says: kubectl userdata resume, happened: [+new], tickets: [], machines: {template: {has: A, outdated: true}}}
  - put: {ConfigMap crossplane-system/userdata-halt: null}
    then: {current: UpToDate, machines: {edited: {runs: B}, rebuilt: {created: 2}, template: {has: B}}}

- name: the switch can end by itself, or be for other Compositions, and a time that cannot be read halts
  input: {machines: [{onChange: Replace, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
  - {put: {ConfigMap crossplane-system/userdata-halt: {until: yesterday}, Secret boot: B}, then: {current: Halted}}
  - put: {ConfigMap crossplane-system/userdata-halt: {until: '2026-01-05T13:00:09+01:00', compositions: 'others, servers'}}
    then: {current: Halted, says: until 2026-01-05T12:00:09Z, ttl: 10}
  - {seconds: 9, then: {machines: {server: {runs: B}}}}
  - {put: {ConfigMap crossplane-system/userdata-halt: {compositions: others}, Secret boot: C}, then: {machines: {server: {runs: C}}}}

- name: a turn that has begun runs to its end under the switch
  input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap}}}}]}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {put: {ConfigMap crossplane-system/userdata-halt: {}}, open: drain, then: {happened: [-a, +a], current: Halted}}

- name: on 1.20 the switch is found by its label, and a template is still written without one
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - {}
  - {xr: {spec: {userdata: B}}, then: {machines: {template: {has: B}}}}
  - put: {ConfigMap crossplane-system/userdata-halt: {$labels: {userdata.fn.crossplane.io/halt: 'true'}}}
    xr: {spec: {userdata: C}}
    then: {current: Halted, machines: {template: {has: B}}}

- name: the same new value is the same change, and so is an edit to several sources of which one has failed
  xr: {spec: {version: good}}
  xrs: [a, b, c]
  input:
    machines:
    - <<: *entry
      settle: 0s
      userData: [{configMapRef: {namespace: platform, name: boot}}, {template: true, inline: "#!/bin/sh\necho ((values.version))\n"}]
      values: {version: {fromCompositeFieldPath: spec.version}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - xr: {spec: {version: canary-X}}
  - {focus: b, xr: {spec: {version: canary-X}}, then: {xrs: {b: {current: Halted}}}}
  - {focus: c, xr: {spec: {version: better}}, then: {xrs: {c: {current: UpToDate}}}}
  - {focus: a, xr: {spec: {version: good}}}
  - {focus: b, xr: {spec: {version: good}}}
  - {xr: *paused, put: {ConfigMap platform/boot: X}}
  - {xr: {<<: *resumed, spec: {version: better}}, then: {xrs: {b: {current: Halted}}}}

- name: a failed turn that does not say what it was for halts every change
  xrs: [a, b]
  input: *tenants
  steps:
  - put: {Secret a/boot: A, Secret b/boot: A}
  - put: {Secret a/boot: X}
  - {xr: *paused, patch: {ticket: {data: {change: null}}}, put: {Secret b/boot: B}, then: {xrs: {b: {current: Halted}}}}

- name: within an XR, a failure lets another machine's own change, and another budget, go on
  xr: {}
  input:
    machines:
    - {<<: *entry, match: {names: [a, b]}, settle: 0s, userData: [{secretRef: {name: ((machine.name))}}]}
    - {onChange: Replace, settle: 0s, budget: Composite, userData: [{secretRef: {name: a}}], approval: Manual}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}
  steps:
  - put: {Secret a: A, Secret b: A}
  - put: {Secret a: X}
  - {put: {Secret b: B}, approve: true, then: {stalled: HookFailed, machines: {b: {runs: B}, c: {runs: X}}}}

- name: a machine that is added after its approved change has failed gets the old content
  input: {machines: [{onChange: Replace, approval: Manual, hooks: {verify: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: X}
  - approve: true
  - {machines: {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}, then: {machines: {c: {runs: A}}}}

- name: with a budget for each XR, a failure halts only its own XR
  xr: {}
  xrs: [a, b]
  input: {machines: [{<<: *entry, budget: Composite}]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {focus: b, xr: *paused, put: {ConfigMap platform/boot: X}}
  - {xr: *resumed, then: {xrs: {a: {stalled: HookFailed}, b: {stalled: HookFailed, runs: [X]}}}}

- name: two machines that have failed both get the correction, and the message names the first by name
  xr: {}
  xrs: [c, b, a]
  input: *shared
  steps:
  - put: {ConfigMap platform/boot: A}
  - {xr: *paused, put: {ConfigMap platform/boot: X}}
  - {xr: *resumed, then: {xrs: {c: {says: has failed on server of a/a}}}}
  - {put: {ConfigMap platform/boot: B}, then: {xrs: {a: {runs: [B]}, b: {runs: [B]}, c: {runs: [A]}}}}

- name: a failure holds up no write that needs no turn
  xr: {}
  xrs: [b, a]
  input: *shared
  machines: {server: {is: InstanceV2}, template: {is: LaunchTemplate, spec: {forProvider: {updateDefaultVersion: true}}}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {focus: a, xr: *paused, put: {ConfigMap platform/boot: X}}
  - {xr: *resumed, then: {says: 'server: boot changed, but the same change has failed', machines: {template: {has: X}}}}

- name: a failure says nothing against a part that the failed machine had already
  xrs: [a, b]
  input: {machines: [{<<: *entry, userData: [{secretRef: {name: first}}, {declared: {}}]}]}
  steps:
  - put: {Secret a/first: C, Secret b/first: A, Secret a/boot: A, Secret b/boot: A}
  - put: {Secret a/boot: X}
  - {put: {Secret b/first: C}, then: {happened: [-server, +server, +server verify]}}

- name: a change that edits no source may be the same as any that has failed
  xrs: [a, b]
  input: {machines: [{<<: *entry, userData: [{declared: {}}, {secretRef: {name: extra, optional: true}}]}]}
  steps:
  - put: {Secret a/boot: A, Secret b/boot: A, Secret b/extra: C}
  - put: {Secret a/boot: X, Secret b/extra: null}
  - {focus: b, approve: true, then: {current: Halted}}

- name: one optional source that appears is not the same change as another, even before the XR's own report is there
  xr: {}
  input:
    machines:
    - {<<: *entry, match: {names: [a]}, userData: [{inline: A}, {configMapRef: {namespace: platform, name: one, optional: true}}]}
    - {<<: *entry, userData: [{inline: A}, {configMapRef: {namespace: platform, name: two, optional: true}}]}
  machines: &two {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - {}
  - put: {ConfigMap platform/one: X}
  - {delete: report, put: {ConfigMap platform/two: B}, reconciles: 1, then: {tickets: [a Admitted, b Queued]}}

- name: a failure halts a machine of the same XR whose name comes before it
  xr: {}
  input: {machines: [{<<: *entry, match: {names: [a]}, approval: Manual}, *entry]}
  machines: *two
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: X}
  - {approve: true, then: {tickets: [b Admitted], says: the same change has failed on b}}

- name: an XR with a budget of its own neither reports its failure nor asks about those of others
  xr: {}
  input: {machines: [{<<: *entry, budget: Composite}]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {put: {ConfigMap platform/boot: X}, then: {stalled: HookFailed, neverAsks: /failed, machines: {report: absent}}}

- name: a failed turn that Crossplane has forgotten is taken up again as it is
  xr: {}
  input: *shared
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: X}
  - {forget: ticket, put: {ConfigMap platform/boot: B}, reconciles: 1, then: {ticket: {phase: Admitted, failed: 'true'}}}

- name: until Crossplane has said whether there is a halt, no turn begins and no place in the queue is lost
  input: &plain {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Queued}
  - {unanswered: userdata-halt, then: {tickets: [server Queued], says: has fetched what could halt its change}}
  - {unanswered: Secret, then: {tickets: [server Queued]}}

- name: a halted change asks for its approval first, and then only waits
  input: {machines: [{onChange: Replace, approval: Manual}]}
  steps:
  - {put: {Secret boot: A}, then: {pinsXr: false}}
  - {put: {ConfigMap crossplane-system/userdata-halt: {}, Secret boot: B}, then: {current: AwaitingApproval}}
  - {approve: true, then: {current: Halted, pinsXr: true}}

- name: on 1.20, which has no turns, nobody's tickets are listed
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  input: *plain
  steps:
  - {}
  - {xr: {spec: {userdata: B}}, then: {current: Blocked, neverAsks: /budget}}

- name: an edit to the source that has failed is halted together with others, before the failed XR has seen it
  xrs: [a, b]
  input: {machines: [{<<: *entry, userData: [{configMapRef: {namespace: platform, name: boot}}, {declared: {}}]}]}
  steps:
  - put: {ConfigMap platform/boot: A, Secret a/boot: A, Secret b/boot: A}
  - {focus: b, xr: *paused, put: {ConfigMap platform/boot: X}}
  - {focus: a, xr: *paused}
  - {focus: b, xr: *resumed, put: {ConfigMap platform/boot: B, Secret b/boot: C}, then: {current: Halted}}

- name: on 1.20 no ConfigMap without the switch's label is fetched
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - put: {ConfigMap crossplane-system/userdata-halt: {}}
  - {xr: {spec: {userdata: B}}, then: {machines: {template: {has: B}}}}

- name: a failed turn halts the XR's other machines until it ends, though its machine has left the Composition
  xr: {}
  input: {machines: [{<<: *entry, match: {names: [a]}, approval: Manual}, *entry]}
  machines: *two
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: X}
  - {approve: true, machines: {a: {is: InstanceV2}}, then: {says: the same change has failed on b, machines: {a: {runs: A}}}}

- name: a machine that is never ready for all of settle has failed, though no single step takes long
  xr: {}
  xrs: [a, b]
  input: {machines: [{<<: *entry, maxUnavailable: 1, settle: 5m, deadline: 10m, hooks: {}}]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: B}
  - &crash {seconds: 200, patch: {server: {status: {conditions: [{type: Ready, status: 'False'}]}}}}
  - &restart {seconds: 100, patch: {server: {status: {conditions: [{type: Ready, status: 'True'}]}}}}
  - *crash
  - *restart
  - *crash
  - *restart
  - {<<: *crash, then: {xrs: {a: {stalled: false}, b: {current: AwaitingTurn}}}}
  - {seconds: 1, then: {xrs: {a: {stalled: DeadlineExceeded, says: 'Settling since 2026-01-05T12:03:20Z'}, b: {current: Halted}}}}
  - {<<: *restart, then: {turns: {server: Settling}, xrs: {a: {stalled: DeadlineExceeded}, b: {current: Halted}}}}
  - {put: {ConfigMap platform/boot: C}, until: Deleting, then: {stalled: false}}
  - {then: {xrs: {a: {runs: [C], stalled: false}, b: {current: Halted}}}}
  - {seconds: 300, then: {xrs: {a: {current: UpToDate}, b: {runs: [C]}}}}
