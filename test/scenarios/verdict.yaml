# The built-in verify hook, and verifying a machine that is created outside a turn.

- name: a new XR is not ready until its guest has finished
  input: {machines: [{hooks: &probe {verify: {cloudInit: &ssh {user: ubuntu, keySecretName: probe, image: ssh}}}}]}
  bootSeconds: 30
  steps:
  - {put: {Secret boot: A}, then: {holdsXrUnready: true, hooks: []}}
  - seconds: 30
    then:
      holdsXrUnready: true
      hook: {spec: {activeDeadlineSeconds: 1200, template: {spec: {automountServiceAccountToken: false, securityContext: {runAsNonRoot: true}}}}}
  - {seconds: 30, then: {holdsXrUnready: false, hooks: [], current: UpToDate, stalled: null}}
  - {seconds: 3600, then: {writes: 0}}

- name: a new machine that fails is reported, and nothing is deleted
  input: &replace {machines: [{onChange: Replace, settle: 0s, hooks: *probe}]}
  steps:
  - put: {Secret boot: X}
    then: {stalled: HookFailed, says: cloud-init failed in the guest, holdsXrUnready: true, happened: [+server, +server verify]}
  - {put: {Secret boot: null}, then: {stalled: HookFailed, holdsXrUnready: true}}
  - {jobs: {verify: Hang}, put: {Secret boot: B}, then: {holdsXrUnready: true, turns: {server: Verifying}}}
  - {jobs: {}, then: {holdsXrUnready: false, stalled: false, hooks: [], machines: {server: {runs: B, created: 2}}}}

- name: silence fails, and the message gives the address
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {jobs: {verify: Hang}, put: {Secret boot: B}}
  - {seconds: 1200, then: {stalled: HookFailed, says: no answer from 10.0.0.}}

- name: machines that exist already are never probed, and one that is deleted by hand is
  steps:
  - put: {Secret boot: A}
  - {input: *replace, then: {happened: [], holdsXrUnready: false}}
  - {delete: server, then: {happened: [-server, +server, +server verify]}}

- name: a manifest runs on creation only if it asks to
  input:
    machines:
    - {match: {names: [a]}, hooks: {verify: {onCreate: true, manifest: &job {apiVersion: batch/v1, kind: Job}}}}
    - {match: {names: [b]}, onChange: Replace, hooks: {verify: {manifest: *job}}}
    - {onChange: Replace, hooks: {verify: {cloudInit: *ssh, onCreate: false}}}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}
  steps:
  - {put: {Secret boot: A}, then: {happened: [+a, +b, +c, +a verify]}}

- name: a new machine that never becomes ready is reported after the deadline
  input: *replace
  steps:
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - {seconds: 3601, then: {stalled: DeadlineExceeded}}

- name: a probe that cannot work, or could pass wrongly, is refused or warned of
  xr: {}
  input:
    machines:
    - {match: {names: [ignition]}, userData: [{inline: '{"ignition": {"version": "3.4.0"}}'}], hooks: *probe}
    - {match: {names: [update]}, userData: [{inline: A}], onChange: Update, hooks: *probe}
  machines: {ignition: {is: InstanceV2}, update: {is: AWS Instance}}
  steps:
  - then: {ready: Unsupported, says: [is for Ignition, cannot judge an Update], happened: []}
  - input: {machines: [{userData: [{inline: "#cloud-config\npower_state: {mode: reboot}\n"}], hooks: *probe}]}
    then: {ready: Unsupported, says: cannot judge user data that has power_state, happened: []}
  - input: {machines: [{userData: [{inline: "#cloud-config\npackage_reboot_if_required: true\n"}], format: Opaque, hooks: *probe}]}
    then: {ready: Unsupported, happened: []}
  - input: {machines: [{userData: [{inline: "#!/bin/sh\nopenstack server show -c power_state web\n"}], hooks: *probe}]}
    then: {ready: Available}

- name: on 1.20 the verdict is Blocked
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  input: *replace
  steps:
  - then: {current: Blocked, stalled: Blocked, says: verify hook requires Crossplane 2.0, machines: {server: {runs: A}}}

- name: a wrong verify hook is fatal
  steps:
  - input: {machines: [{hooks: {verify: {cloudInit: *ssh, manifest: *job}}}]}
    then: {fatal: 'machines[0].hooks.verify.cloudInit cannot be set together with manifest'}
  - input: {machines: [{hooks: {verify: {cloudInit: {<<: *ssh, address: spec.forProvider.name}}}}]}
    then: {fatal: 'machines[0].hooks.verify.cloudInit.address must be a field under status'}
  - input: {machines: [{onChange: Replace, hooks: {verify: {onCreate: true}}}]}
    then: {fatal: 'machines[0].hooks.verify.manifest is required'}
  - input: {machines: [{hooks: {verify: {manifest: *job}}}]}
    then: {fatal: 'machines[0].hooks run only during a turn'}

- name: a machine that a turn makes is probed once, after the drain's own manifest has run
  input: {machines: [{onChange: Replace, settle: 0s, hooks: {<<: *probe, drain: {manifest: *job}}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - {put: {Secret boot: B}, then: {hook: {spec: null}}}
  - {jobs: {}, then: {happened: [-server, +server, +server verify]}}

- name: so is one whose old object went before the ticket said so
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deleting}
  - {vanish: dying, reconciles: 1, then: {state: {server: {unverified: null}}}}

- name: a machine that has failed stays unverified until the turn for its correction has begun
  input: *replace
  steps:
  - put: {Secret boot: X}
  - {put: {Secret boot: B}, until: Preparing}
  - {put: {Secret boot: X}, then: {tickets: [], stalled: HookFailed, holdsXrUnready: true}}

- name: an earlier machine's failure does not count against the one that follows it
  input: *replace
  steps:
  - {jobs: {verify: Fail}, put: {Secret boot: A}, then: {stalled: HookFailed}}
  - {jobs: {}, vanish: server, then: {holdsXrUnready: false, happened: [-server, +server, +server verify]}}

- name: a template is not verified, when it is made or when it is replaced
  input:
    machines:
    - {match: {names: [a]}, hooks: {verify: {onCreate: true, manifest: *job}}}
    - {onChange: Replace, settle: 0s, hooks: *probe}
  machines: {a: {is: LaunchTemplate}, b: {is: ScaleSet}}
  steps:
  - {put: {Secret boot: A}, then: {happened: [+a, +b], holdsXrUnready: false}}
  - {put: {Secret boot: B}, then: {happened: [-b, +b], tickets: []}}

- name: an import is not probed, nor a machine whose spec is written in every reconcile
  scope: Claimed
  machines: &existing
    written: {is: native}
    observed: {is: InstanceV2, metadata: &imported {annotations: {crossplane.io/external-name: i-1}}}
  steps:
  - {cloud: {i-1: Z}, put: {Secret boot: A}}
  - input: {machines: [{hooks: {verify: {onCreate: true, manifest: *job}}}]}
    machines: {<<: *existing, more: {is: InstanceV2, metadata: *imported}, given: {is: native, metadata: *imported}}
    then: {happened: [+more, +given], holdsXrUnready: false}

- name: a machine that is made under a name that was free in the cloud is probed
  input: {machines: [{hooks: {verify: {onCreate: true, manifest: *job}}}]}
  machines: {server: {is: GCP Instance, metadata: *imported}}
  steps:
  - {put: {Secret boot: A}, then: {happened: [+server, +server verify]}}
