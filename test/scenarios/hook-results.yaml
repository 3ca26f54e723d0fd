# A hook has succeeded only when its work has ended well.

- name: a Pod is judged by its phase, and not by its readiness
  input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: {apiVersion: v1, kind: Pod}}}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {hookStatus: {drain: {phase: Running, conditions: &ready [{type: Ready, status: 'True'}]}}, then: {happened: []}}
  - {hookStatus: {drain: {phase: Failed}}, then: {stalled: HookFailed, happened: []}}
  - deleteHook: drain
  - {hookStatus: {drain: {phase: Succeeded}}, then: {happened: [-server, +server]}}

- name: an Object is judged by the Job inside it, which is looked at again while it runs
  input:
    machines:
    - onChange: Replace
      settle: 0s
      hooks:
        drain:
          manifest:
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            spec: {forProvider: {manifest: {apiVersion: batch/v1, kind: Job, spec: {backoffLimit: 0, ttlSecondsAfterFinished: 0}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {happened: [+server drain], hook: {status: {conditions: [{status: 'True'}, {status: 'True'}]}}}}
  - {seconds: 10, then: {hook: {metadata: {annotations: {userdata.fn.crossplane.io/recheck: '2026-01-05T12:00:10.000Z'}}}}}
  - hookStatus: {drain: {atProvider: {manifest: {kind: Job, status: {conditions: [{type: Failed, status: 'True'}]}}}}}
    then: {stalled: HookFailed, happened: []}
  - hookStatus: {drain: {atProvider: {manifest: {status: {conditions: [{type: Complete, status: 'True'}]}}}}}
    then: {happened: [-server, +server]}

- name: Ready counts only where condition names it
  input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: &task {apiVersion: example.org/v1, kind: Task}}}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {hookStatus: {drain: {conditions: *ready}}, then: {happened: []}}
  - input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: *task, condition: Ready}}}]}
    then: {happened: [-server, +server]}

- name: result names the field that says how a hook has ended
  input:
    machines:
    - onChange: Replace
      settle: 0s
      hooks: {drain: {manifest: *task, result: &result {fieldPath: status.code, succeeded: [0], failed: [true, Error, '[1]']}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {hookStatus: {drain: {conditions: [{type: Complete, status: 'True'}]}}, then: {happened: [], stalled: false}}
  - {hookStatus: {drain: {code: true}}, then: {stalled: HookFailed}}
  - {hookStatus: {drain: {code: [1]}}, then: {stalled: false}}
  - {hookStatus: {drain: {code: Error}}, then: {stalled: HookFailed}}
  - {hookStatus: {drain: {code: 0}}, then: {happened: [-server, +server]}}
  - input: {machines: [{onChange: Replace, hooks: {drain: {manifest: *task, result: *result, condition: Done}}}]}
    then: {fatal: 'machines[0].hooks.drain.result cannot be set together with condition'}

- name: a Job that is marked as done while it runs is stopped
  input: &job {machines: [{onChange: Replace, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {open: drain, then: {happened: [-server, +server], turns: {server: Settling}, hooks: []}}

- name: before 2.2, which would leave its pods running, such a Job is suspended
  crossplane: '2.0'
  input: *job
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, then: {turns: {server: Settling}, hookSpec: {suspend: true}}}
  - {seconds: 300, then: {hooks: [], tickets: []}}

- name: a failed hook that is being deleted is no longer a stall, and one that succeeded still counts
  input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: *task}}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {hookStatus: {drain: {conditions: [{type: Failed, status: 'True'}]}}, then: {stalled: HookFailed}}
  - {patch: {drain: {metadata: {finalizers: [slow]}}}, deleteHook: drain, reconciles: 1, then: {stalled: false}}
  - {hookStatus: {drain: {conditions: [{type: Complete, status: 'True'}]}}, reconciles: 1, then: {happened: [-server]}}

- name: only a Pod is judged by its phase, and one that has failed has failed whatever condition names
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: *task}}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {hookStatus: {drain: {phase: Succeeded}}, then: {happened: []}}
  - input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {apiVersion: v1, kind: Pod}, condition: Done}}}]}
    deleteHook: drain
  - {hookStatus: {drain: {phase: Failed}}, then: {stalled: HookFailed}}

- name: a hook and what it applies are named for their attempt, and only a running Object is looked at again
  input:
    machines:
    - onChange: Replace
      hooks:
        drain:
          manifest:
            apiVersion: kubernetes.m.crossplane.io/v1alpha1
            kind: Object
            metadata: {generateName: mine-}
            spec: {forProvider: {manifest: {<<: *task, metadata: {name: mine}, spec: {ttlSecondsAfterFinished: 9}}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then:
      hook:
        metadata: {name: /^userdata-drain-server-/, generateName: null}
        spec: {forProvider: {manifest: {metadata: {name: /^userdata-drain-server-/}, spec: {ttlSecondsAfterFinished: 9}}}}
  - {seconds: 13, then: &rechecked {hook: {metadata: {annotations: {userdata.fn.crossplane.io/recheck: '2026-01-05T12:00:10.000Z'}}}}}
  - {hookStatus: {drain: {conditions: [{type: Failed, status: 'True'}]}}, seconds: 10, then: *rechecked}

- name: a hook that is no Job is not suspended, and one that is no Object is not written to while it runs
  crossplane: '2.0'
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: *task}}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {seconds: 20, then: {writes: 0}}
  - {put: {Secret boot: A}, then: {turns: {server: Settling}, hooks: []}}

- name: a cluster-scoped XR's hook goes in the namespace that it names, or else in secretNamespace
  scope: Cluster
  xr: {spec: {userdata: A}}
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: *task}}}]}
  steps:
  - {}
  - {xr: {spec: {userdata: B}}, then: {hook: {metadata: {namespace: crossplane-system}}}}
  - input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {<<: *task, metadata: {namespace: ops}}}}}]}
    deleteHook: drain
    then: {hook: {metadata: {namespace: ops}}}

- name: of the fields that a hook cannot use, the message names an unsafe one first, and then the first by name
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {<<: *task, spec: [((observed.status.b)), ((observed.status.a)), ((observed.status.c))]}}}}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {says: "waits for the machine's status.a "}}
  - {patch: {server: {status: {c: []}}}, then: {says: "cannot use the machine's status.c,"}}
  - patch: {server: {status: {a: one, b: one, c: one}}}
    then: {hook: {spec: [one, one, one]}}
