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
      hooks: {drain: {manifest: *task, result: &result {fieldPath: status.code, succeeded: [0], failed: [1, Error]}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {hookStatus: {drain: {conditions: [{type: Complete, status: 'True'}]}}, then: {happened: [], stalled: false}}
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
