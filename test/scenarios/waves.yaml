# An edit goes through the waves in order.

- name: an edit bakes in each wave before the next gets it
  xr: {}
  xrs: [prod, dev-1, dev-2, staging]
  input: &waves
    waves: &order [{name: dev, namespaces: [dev], bake: 1h}, {name: staging, namespaces: [staging]}]
    machines:
    - &entry
      userData: [{configMapRef: {namespace: platform, name: boot}}, {declared: {optional: true}}]
      onChange: Replace
      maxUnavailable: 3
      settle: 0s
      hooks: {verify: {manifest: {apiVersion: batch/v1, kind: Job}}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - seconds: 3600
  - {focus: dev-2, xr: &paused {metadata: {annotations: {crossplane.io/paused: 'true'}}}, put: {ConfigMap platform/boot: B}}
  - seconds: 3600
    then: {xrs: {dev-1: {runs: [B]}, staging: {current: AwaitingWave, says: waiting for dev (1 of 2 XRs done), runs: [A]}}}
  - xr: &resumed {metadata: {annotations: {crossplane.io/paused: null}}}
  - {seconds: 3599, then: {tickets: [], xrs: {prod: {says: 'baking until 2026-01-05T15:00:00Z'}, staging: {runs: [A]}}}}
  - {jobs: {verify: Hang}, seconds: 1, then: {xrs: {staging: {runs: [B]}, prod: {says: waiting for staging (0 of 1, runs: [A]}}}}
  - {jobs: {}, then: {xrs: {prod: {current: UpToDate, runs: [B]}}}}

- name: a failure in a later wave is corrected there first, and then goes through them all
  xr: {}
  xrs: [prod, dev, staging]
  input: *waves
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: B}
  - {jobs: {verify: Fail}, seconds: 3600, then: {xrs: {staging: {stalled: HookFailed}, prod: {current: Halted}}}}
  - {jobs: {verify: Hang}, put: {ConfigMap platform/boot: C}, then: {xrs: {staging: {runs: [C]}, dev: {current: Halted, runs: [B]}}}}
  - {jobs: {}, then: {xrs: {dev: {runs: [C]}, prod: {current: AwaitingWave, runs: [A]}}}}
  - {seconds: 3600, then: {xrs: {prod: {runs: [C]}}}}

- name: a machine that fails while it bakes starts the time again, and one that fails later does not
  xr: {}
  xrs: [dev, prod]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: B}
  - {seconds: 1800, patch: {server: &down {status: {conditions: [{type: Ready, status: 'False'}]}}}}
  - patch: {server: {status: {conditions: [{type: Ready, status: 'True'}]}}}
  - {seconds: 3599, then: {xrs: {prod: {current: AwaitingWave}}}}
  - {seconds: 1, patch: {server: *down}, then: {xrs: {prod: {runs: [B]}}}}

- name: a tenant's own part and a rebuild do not wait, but an empty wave holds every source up
  xr: {spec: {userdataSecretRef: {name: own}}}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A, Secret dev/own: "#!/bin/sh\ndev", Secret prod/own: "#!/bin/sh\none"}
  - {put: {Secret prod/own: "#!/bin/sh\ntwo"}, then: {contains: {server: two}}}
  - {annotate: {rebuild: server=1}, then: {happened: [-server, +server, +server verify]}}
  - input: {waves: [{name: test, matchLabels: {env: test}}], machines: [*entry]}
    put: {ConfigMap platform/boot: B}
    then: {happened: [], xrs: {prod: {current: AwaitingWave, says: 'test, which has no XR'}}}
  - {focus: dev, xr: {metadata: {labels: {env: test}}}, then: {xrs: {dev: {current: UpToDate}, prod: {current: UpToDate}}}}

- name: an optional source that appears waits for an XR that has not noticed it
  xr: {}
  xrs: [dev, prod]
  input:
    waves: [{name: dev, namespaces: [dev]}]
    machines: [{<<: *entry, userData: [{inline: A}, {configMapRef: {namespace: platform, name: extra, optional: true}}]}]
  steps:
  - {}
  - {xr: *paused, put: {ConfigMap platform/extra: B}, then: {happened: [], xrs: {prod: {current: AwaitingWave}}}}
  - {xr: *resumed, then: {xrs: {prod: {current: UpToDate}}}}

- name: an edit to an optional source waits for an XR that last saw it missing
  xr: {}
  xrs: [dev, prod]
  input:
    waves: [{name: dev, namespaces: [dev]}]
    machines:
    - <<: *entry
      userData: [{inline: A}, {configMapRef: {namespace: platform, name: extra, optional: true}}]
  steps:
  - put: {ConfigMap platform/extra: B}
  - put: {ConfigMap platform/extra: null}
  - {xr: *paused, put: {ConfigMap platform/extra: C}, then: {happened: [], xrs: {prod: {current: AwaitingWave}}}}
  - {xr: *resumed, then: {xrs: {prod: {current: UpToDate}}}}

- name: an optional source that is missing holds up no edit to another
  xr: {}
  xrs: [dev, prod]
  input:
    waves: [{name: dev, namespaces: [dev]}]
    machines:
    - <<: *entry
      userData: [{configMapRef: {name: own}}, {configMapRef: {namespace: platform, name: extra, optional: true}}]
  steps:
  - put: {ConfigMap dev/own: A, ConfigMap prod/own: A}
  - {put: {ConfigMap prod/own: B}, then: {xrs: {prod: {runs: [B]}}}}

- name: an XR with no machine left neither holds the later waves up nor vouches for an edit
  xr: {spec: {moreMachines: {server: {is: InstanceV2}}}}
  xrs: [dev-1, dev-2, prod]
  input: {waves: [{name: dev, namespaces: [dev]}], machines: [*entry]}
  machines: {}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {xr: &empty {spec: {moreMachines: null}}, put: {ConfigMap platform/boot: B}, then: {xrs: {prod: {runs: [B]}}}}
  - {focus: dev-2, xr: *empty}
  - {put: {ConfigMap platform/boot: C}, then: {xrs: {prod: {current: AwaitingWave}}}}

- name: an XR whose own source is broken has not run the edit
  xr: {spec: {userdataSecretRef: {name: own}}}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev]}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A, Secret dev/own: B, Secret prod/own: B}
  - {put: {Secret dev/own: null, ConfigMap platform/boot: C}, then: {xrs: {prod: {says: (0 of 1 XRs done)}}}}

- name: inline parts count as one source, but not for an XR that pins its revision
  xr: {}
  xrs: [prod-1, prod-2, dev-1, dev-2]
  input: {waves: *order, machines: [{<<: *entry, userData: [{inline: A}]}]}
  steps:
  - xr: &pinned {spec: {crossplane: {compositionUpdatePolicy: Manual}}}
  - {focus: dev-2, xr: *pinned}
  - xr: *paused
    input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [{<<: *entry, userData: [{inline: B}]}]}
    then: {xrs: {prod-1: {runs: [B]}, prod-2: {says: '(1 of 1 XRs done, baking', runs: [A]}}}

- name: approval does not skip the waves, and skip-waves is for one change
  xr: {}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev]}], machines: [{<<: *entry, approval: Manual}]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: B}
  - {approve: true, then: {current: AwaitingWave, happened: []}}
  - {skipWaves: server, then: {xrs: {prod: {runs: [B]}, dev: {runs: [A]}}}}
  - put: {ConfigMap platform/boot: C}
  - {approve: true, then: {current: AwaitingWave}}

- name: a template waits for its wave too
  xr: {}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [{userData: [{configMapRef: {namespace: platform, name: boot}}]}]}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {put: {ConfigMap platform/boot: B}, then: {current: AwaitingWave, machines: {template: {has: A}}}}
  - {seconds: 3600, then: {current: UpToDate, machines: {template: {has: B}}}}

- name: an edit that comes during a turn does not reach that machine before its wave
  xr: {}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [{<<: *entry, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  bootSeconds: 30
  steps:
  - put: {ConfigMap platform/boot: A}
  - seconds: 30
  - put: {ConfigMap platform/boot: B}
  - seconds: 30
  - seconds: 30
  - seconds: 30
  - seconds: 3600
  - {seconds: 30, then: {turns: {server: AwaitingDeletion}}}
  - put: {ConfigMap platform/boot: C}
  - {seconds: 30, then: {xrs: {prod: {runs: [A]}}}}

- name: a machine that is added to the last wave during a halt boots the old content, and a new XR the newest
  xr: {}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev]}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: X}
  - addXr: prod-2
    xr: {spec: {moreMachines: {new: {is: InstanceV2}}}}
    then: {xrs: {prod: {current: Halted, runs: [A, A]}, prod-2: {runs: [X]}}}

- name: on 1.20 a change that would wait for a wave is Blocked, and nothing is kept
  crossplane: '1.20'
  scope: Claimed
  xr: {}
  input: {waves: *order, machines: [{userData: [{inline: A}]}]}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - {}
  - {input: {waves: *order, machines: [{userData: [{inline: B}]}]}, then: {current: Blocked, says: a wave requires Crossplane 2.0}}

- name: wrong waves are fatal
  steps:
  - input: {waves: [{name: dev, namespaces: [a]}, {name: dev, namespaces: [b]}]}
    then: {fatal: 'waves[1].name is already the name of an earlier wave'}
  - input: {waves: [{name: all}, {name: dev, namespaces: [b]}]}
    then: {fatal: 'waves[1] can have no XR'}

- name: a turn that has begun is finished though its wave closes again
  xr: {}
  xrs: [prod, dev]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [{<<: *entry, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: B}
  - {jobs: {drain: Hang}, seconds: 3600}
  - {addXr: dev-2, then: {turns: {server: Draining}}}
  - {jobs: {}, then: {xrs: {prod: {runs: [B]}}}}

- name: an XR has run an edit once all its machines have, but for those that ignore it
  xr: {}
  xrs: [dev, prod]
  input:
    waves: [{name: dev, namespaces: [dev]}, {name: rest}]
    machines:
    - {match: {names: [a]}, userData: [{configMapRef: {namespace: platform, name: boot}}], onChange: Replace, settle: 0s, approval: Manual}
    - {match: {names: [b]}, userData: [{configMapRef: {namespace: platform, name: boot}}], onChange: Replace, settle: 0s}
    - {userData: [{configMapRef: {namespace: platform, name: boot}}], onChange: Ignore}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {put: {ConfigMap platform/boot: B}, then: {xrs: {dev: {runs: [A, B, A]}, prod: {runs: [A, A, A]}}}}
  - {approve: true, focus: prod, then: {machines: {report: absent}, xrs: {prod: {runs: [A, B, A]}}}}

- name: an XR has run an edit to one source though a change to another awaits approval, and a broken one stops the bake
  xr: {spec: {userdataSecretRef: {name: own}}}
  xrs: [dev, prod]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A, Secret dev/own: B, Secret prod/own: B}
  - put: {ConfigMap platform/boot: C}
  - {put: {Secret dev/own: null}, then: {xrs: {prod: {says: (0 of 1}}}}
  - put: {Secret dev/own: "#cloud-config\nhostnam: a\n"}
  - {seconds: 3600, put: {Secret dev/own: null}, then: {xrs: {prod: {current: UpToDate}}}}

- name: an XR whose report cannot be read has not run the edit
  xr: {}
  xrs: [prod, dev-1, dev-2]
  input: {waves: [{name: dev, namespaces: [dev]}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {focus: dev-2, xr: *paused, patch: {report: {data: {record.json: ZGFtYWdlZA==}}}, put: {ConfigMap platform/boot: B}}
  - then: {xrs: {dev-1: {runs: [B]}, prod: {says: waiting for dev (1 of 2 XRs done), runs: [A]}}}

- name: an XR that has never known its sources vouches for nothing
  xr: {spec: {userdataSecretRef: {name: own}}}
  xrs: [prod, dev]
  input: &one {waves: &dev [{name: dev, namespaces: [dev]}], machines: [*entry]}
  steps:
  - put: {ConfigMap platform/boot: A, Secret prod/own: B}
  - {put: {ConfigMap platform/boot: C}, then: {xrs: {prod: {says: 'dev, which has no XR'}}}}

- name: a machine whose record is damaged has not run the edit
  xr: {}
  xrs: [dev, prod]
  input: *one
  steps:
  - put: {ConfigMap platform/boot: A}
  - {state: {server: {v: 2}}, put: {ConfigMap platform/boot: B}, then: {xrs: {prod: {says: (0 of 1}}}}

- name: a report that no XR owns does not count
  xr: {}
  xrs: [dev-1, dev-2, prod]
  input: *one
  steps:
  - put: {ConfigMap platform/boot: A}
  - xr: *paused
    patch: {report: {metadata: {ownerReferences: null}}}
    put: {ConfigMap platform/boot: B}
    then: {xrs: {prod: {runs: [B]}}}

- name: each edited source must have run in the earlier wave itself, whatever another holds
  xr: {}
  xrs: [prod, dev]
  input:
    waves: *dev
    machines: [{<<: *entry, userData: [{configMapRef: {namespace: platform, name: one}}, {configMapRef: {namespace: platform, name: two}}]}]
  steps:
  - put: {ConfigMap platform/one: A, ConfigMap platform/two: A}
  - {xr: *paused, put: {ConfigMap platform/one: B}}
  - {xr: *resumed, put: {ConfigMap platform/two: B}, reconciles: 1, then: {current: AwaitingWave}}

- name: each machine waits for its own sources
  xr: {}
  xrs: [dev, prod]
  input:
    waves: *dev
    machines:
    - {<<: *entry, match: {names: [a]}, userData: [{configMapRef: {namespace: platform, name: one}}]}
    - {<<: *entry, approval: Manual, userData: [{configMapRef: {namespace: platform, name: two}}]}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {ConfigMap platform/one: A, ConfigMap platform/two: A}
  - {focus: prod, xr: *paused, put: {ConfigMap platform/one: B, ConfigMap platform/two: B}}
  - {xr: *resumed, approveSource: B, then: {xrs: {prod: {runs: [B, A], current: AwaitingWave}}}}

- name: an edit to the input goes through the waves though their XRs use other entries
  xr: {}
  xrs: [prod, dev]
  input: {waves: *dev, machines: [{<<: *entry, match: {names: [big]}, userData: [{inline: A}]}, {<<: *entry, userData: [{inline: B}]}]}
  steps:
  - xr: {spec: {moreMachines: {big: {is: InstanceV2}}}}
  - input: {waves: *dev, machines: [{<<: *entry, match: {names: [big]}, userData: [{inline: C}]}, {<<: *entry, userData: [{inline: B}]}]}
    then: {xrs: {prod: {runs: [C, B]}}}

- name: an XR that pins its revision still waits for a Secret or a ConfigMap
  xr: *pinned
  xrs: [dev, prod]
  input: *one
  steps:
  - put: {ConfigMap platform/boot: A}
  - {xr: *paused, put: {ConfigMap platform/boot: B}, then: {xrs: {prod: {current: AwaitingWave}}}}

- name: a template has run an edit once it is written, ready or not
  xr: {}
  xrs: [dev]
  input: {waves: [{name: dev, namespaces: [dev], bake: 1h}], machines: [*entry]}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - put: {ConfigMap platform/boot: A}
  - {patch: {template: *down}, then: {record: {report: {sources: [{since: 1767614400000}, {since: 1767614400000}]}}}}

- name: a successor is discarded when a later edit has to wait for its wave
  xr: {}
  xrs: [prod, dev]
  input: {waves: *dev, machines: [{<<: *entry, strategy: CreateFirst, settle: 1m}]}
  steps:
  - put: {ConfigMap platform/boot: A}
  - put: {ConfigMap platform/boot: B}
  - {seconds: 60, then: {machines: {successor: {runs: B}}}}
  - {put: {ConfigMap platform/boot: C}, then: {current: AwaitingWave, machines: {successor: absent}}}

- name: on 1.20 the first wave waits for nothing
  crossplane: '1.20'
  scope: Claimed
  xr: {}
  input: {waves: [{name: all}], machines: [{userData: [{inline: A}]}]}
  machines: {template: {is: LaunchTemplate}}
  steps:
  - {}
  - {input: {waves: [{name: all}], machines: [{userData: [{inline: B}]}]}, then: {machines: {template: {has: B}}}}

- name: an XR reports each optional source that all XRs share, whether or not it exists
  xr: {}
  xrs: [dev]
  input:
    waves: *dev
    machines:
    - userData:
      - {inline: "#!/bin/sh\necho ((values.zone)) ((values.kind))", template: true}
      - {secretRef: {namespace: platform, name: extra, optional: true}}
      - {secretRef: {name: own, optional: true}}
      - {secretRef: {namespace: platform, name: own-((machine.name)), optional: true}}
      - {secretRef: {namespace: platform, name: token, optional: true}, ignoreChanges: true}
      - {configMapRef: {namespace: platform, name: boot}}
      values:
        zone: {configMapRef: {namespace: platform, name: zone, key: name}, default: east}
        unused: {configMapRef: {namespace: platform, name: unused, key: name}, default: east}
        kind: {fromResourceFieldPath: kind}
  steps:
  - put: {ConfigMap platform/boot: A}
    then:
      record:
        report:
          sources:
          - {id: ConfigMap/platform/boot/userdata}
          - {id: optional Secret/platform/extra/, digest: 'false'}
          - {id: optional ConfigMap/platform/zone/name, digest: 'false'}
          - {id: input}

- name: content that an earlier step writes into a machine counts as the Composition's revision
  xr: {}
  xrs: [dev]
  input: {waves: *dev, machines: [{userData: [{declared: {}}, {inline: B}]}]}
  machines: {server: {is: InstanceV2, spec: {forProvider: {userData: A}}}}
  steps:
  - then: {record: {report: {sources: [{id: input}, {id: revision}]}}}
  - input: {waves: *dev, machines: [{userData: [{declared: {}, ignoreChanges: true}, {inline: B}]}]}
    then: {record: {report: {sources: [{id: input}]}}}
