# An edit goes through the waves in order, and a new machine gets only what its XR has been allowed.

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

- name: a machine that is added or deleted while a change is unapproved gets what its siblings run
  xr: {}
  input:
    machines:
    - onChange: Replace
      approval: Manual
      settle: 0s
      userData:
      - {secretRef: {name: boot}, template: true}
      - {secretRef: {name: token}, ignoreChanges: true}
      - {secretRef: {name: own-((machine.name))}}
      values: {zone: {configMapRef: {name: zone, key: userdata}}}
  machines: {a: {is: ORC}}
  steps:
  - put:
      Secret boot: "#!/bin/sh\necho old-((machine.name))-((values.zone))\n"
      Secret token: "#!/bin/sh\necho token-1\n"
      Secret own-a: "#!/bin/sh\necho own-a-1\n"
      Secret own-b: "#!/bin/sh\necho own-b-1\n"
      ConfigMap zone: east
  - put: {Secret boot: "#!/bin/sh\necho new-((machine.name))\n", Secret token: "#!/bin/sh\necho token-2\n", Secret own-a: "#!/bin/sh\necho own-a-2\n"}
    machines: {a: {is: ORC}, b: {is: ORC}}
  # The newest content no longer uses the value, which is kept with the rest.
  - then: {current: AwaitingApproval, contains: {b: old-b-east}, machines: {b: {outdated: true}}}
  - then: {contains: {b: token-2}}
  - then: {contains: {b: own-b-1}}
  - {delete: a, then: {contains: {a: old-a-east}}}
  - then: {contains: {a: own-a-1}, current: AwaitingApproval}
  - {approve: true, then: {current: UpToDate, contains: {a: own-a-2, b: new-b}}}
  - {delete: b, then: {contains: {b: new-b}}}

- name: a machine of a new entry gets the kept version of a source that other entries use
  xr: {}
  input:
    machines:
    - {match: {names: [server]}, approval: Manual, onChange: Replace, userData: [{secretRef: {name: boot}}, {inline: "#!/bin/sh\nlead\n"}]}
    - {approval: Manual, onChange: Replace, userData: [{secretRef: {name: boot}}, {inline: "#!/bin/sh\njoin\n"}]}
  steps:
  - put: {Secret boot: "#!/bin/sh\nold\n"}
  - put: {Secret boot: "#!/bin/sh\nnew\n"}
    machines: {server: {is: InstanceV2}, worker: {is: InstanceV2}}
    then: {contains: {worker: old}, machines: {worker: {outdated: true}}}
  - then: {contains: {worker: join}}
  - machines: {server: {is: InstanceV2}, worker: {is: InstanceV2}, second: {is: InstanceV2}}
    then: {contains: {second: old}}

- name: each value of the kept content is its own, and those with ignoreChanges are read afresh
  xr: {}
  input:
    machines:
    - approval: Manual
      onChange: Replace
      userData: [{secretRef: {name: boot}, template: true}]
      values:
        a: {configMapRef: {name: a, key: userdata}}
        b: {configMapRef: {name: b, key: userdata}}
        c: {configMapRef: {name: c, key: userdata}, ignoreChanges: true}
        d: {configMapRef: {name: d, key: userdata}, ignoreChanges: true}
  steps:
  - put: {Secret boot: "#!/bin/sh\necho ((values.a))-((values.b))-((values.c))-((values.d))\n", ConfigMap a: a1, ConfigMap b: b1, ConfigMap c: c1, ConfigMap d: d1}
  - put: {ConfigMap a: a2, ConfigMap b: b2, ConfigMap c: c2, ConfigMap d: d2}
    machines: {server: {is: InstanceV2}, new: {is: InstanceV2}}
    then: {contains: {new: a1-b1-c2-d2}}

- name: once its siblings are approved, a new machine gets the new content
  input: &manual {machines: [{onChange: Replace, approval: Manual, window: {schedule: 0 3 * * *, duration: 1h}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {approve: true, machines: &two {server: {is: InstanceV2}, new: {is: InstanceV2}}, then: {machines: {server: {runs: A}, new: {runs: B}}}}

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

- name: a kept copy that does not match the machines' own record is not used
  input: *manual
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {tamperWithKept: Z, machines: *two, then: {machines: {new: {runs: B}}}}

- name: under Annotate, deleting a machine is advised only once that would bring the new content
  input: {machines: [{approval: Manual}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: ReinstallRequired, saysNot: comes back new, says: A new one would get the old too}}
  - {delete: server, then: {machines: {server: {runs: A, created: 2}}}}
  - {approve: true, then: {says: comes back new}}
  - {delete: server, then: {current: UpToDate, machines: {server: {runs: B}}}}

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

- name: the kept content is not put in the field of another agent
  input: {machines: [{approval: Manual}]}
  machines: {server: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: '{"ignition": {"version": "3.4.0"}}'}
    machines: {server: {is: KubeVirt}, new: {is: KubeVirt}}
    then: {contains: {new: ignition}}
