- name: a turn drains, deletes, creates, verifies and settles
  input: &hooked
    machines:
    - &entry
      onChange: Replace
      settle: 0s
      hooks:
        drain: &job
          manifest:
            apiVersion: batch/v1
            kind: Job
            spec: {template: {spec: {containers: [{args: [((machine.name)), 'ip=((observed.status.atProvider.accessIpV4))']}]}}}
        verify: *job
  machines: &two {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - {put: {Secret boot: A}, then: {happened: [+a, +b], stalled: null}}
  - put: {Secret boot: B}
    then:
      happened: [+a drain, -a, +a, +a verify, +b drain, -b, +b, +b verify]
      current: UpToDate
      stalled: false
      hooks: []

- name: a failed drain keeps the machine and the turn, and runs again when it is deleted
  input: *hooked
  machines: *two
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Fail}}
  - put: {Secret boot: B}
    then: {happened: [+a drain], stalled: HookFailed, turns: {a: Draining}, says: delete that Job}
  - {jobs: {}, deleteHook: drain, then: {current: UpToDate, machines: {a: {runs: B}, b: {runs: B}}}}

- name: a failed verify stops the rollout, and the correction is verified again under the same turn
  input: *hooked
  machines: *two
  steps:
  - {put: {Secret boot: A}, jobs: {verify: Fail}}
  - put: {Secret boot: B}
    then: {stalled: HookFailed, turns: {a: Verifying}, hooks: [a drain, a verify], machines: {b: {runs: A}}}
  - {jobs: {}, put: {Secret boot: C}}
  - then: {current: UpToDate, machines: {a: {runs: C, created: 3}, b: {runs: C, created: 2}}}

- name: a revert during the drain keeps the machine, stops the drain, and verifies
  input: *hooked
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang, verify: Hang}}
  - put: {Secret boot: B}
  - put: {Secret boot: A}
    then: {happened: [+server verify], hooks: [server verify], turns: {server: Verifying}}
  - put: {Secret boot: B}
    then: {happened: [+server drain], hooks: [server drain]}
  - {jobs: {drain: Hang}, put: {Secret boot: A}}
  - then: {current: UpToDate, hooks: [], tickets: [], machines: {server: {created: 1}}}

- name: a ConfigMap is a gate, and an edit to the input does not change a hook that exists
  input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap, data: {say: one}}}}}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {hookData: {say: one}, holdsXrUnready: false}}
  - input: {machines: [{onChange: Replace, settle: 0s, hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap, data: {say: two}}}}}]}
    then: {hookData: {say: one}, happened: []}
  - {open: drain, then: {happened: [-server, +server], hooks: []}}

- name: a hook waits for a field that is missing
  input: &reading
    machines:
    - onChange: Replace
      hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap, data: {node: '((machine.name))/((observed.status.node))'}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {says: waits for the machine's status.node, hooks: []}}
  - {patch: {server: {status: {node: n1.example.org}}}, then: {hookData: {node: server/n1.example.org}}}

- name: a hook refuses a value with shell metacharacters
  input: *reading
  steps:
  - put: {Secret boot: A}
  - patch: {server: {status: {node: n1;reboot}}}
    put: {Secret boot: B}
    then: {current: Blocked, stalled: Blocked, hooks: [], saysNot: reboot}
  - {patch: {server: {status: {node: --all}}}, then: {current: Blocked, hooks: []}}

- name: a hook refuses a path to user data
  input:
    machines:
    - onChange: Replace
      format: Opaque
      hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap, data: {x: ((observed.spec.forProvider.userData))}}}}
  steps:
  - put: {Secret boot: one-word}
  - {put: {Secret boot: another}, then: {current: Blocked, says: is user data, hooks: []}}

- name: hooks run around an Update that restarts
  input: {machines: [{onChange: Update, settle: 0s, hooks: &plain {drain: {manifest: {apiVersion: batch/v1, kind: Job}}, verify: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  machines: {vm: {is: AWS Instance}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {happened: [+vm drain, +vm verify], tickets: [], machines: {vm: {has: B, boots: 2}}}}

- name: a step that takes longer than the deadline is reported with the machine's reason, and keeps the turn
  input: {machines: [{onChange: Replace, deadline: 10m}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - {seconds: 600, then: {stalled: false}}
  - seconds: 1
    then: {stalled: DeadlineExceeded, says: Ready=False (, events: [Warning DeadlineExceeded], turns: {server: Starting}}
  - put: {Secret boot: B}
  - {seconds: 299, then: {stalled: false}}

- name: settle may be longer than the deadline
  input: {machines: [{onChange: Replace, deadline: 1m}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {seconds: 297, then: {stalled: false, turns: {server: Settling}, ttl: 3.334}}

- name: a rollback that waits for approval is a stall
  input: {machines: [{onChange: Replace, approval: Manual}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: "#!/bin/sh\nnever-ready"}, then: {stalled: null}}
  - approve: true
  - {put: {Secret boot: A}, then: {stalled: AwaitingApproval}}

- name: attachments go before their machine, and come back on its successor
  input: {machines: [{onChange: Replace, settle: 0s, replaceWith: ['disk-((machine.name))', 'a*']}]}
  machines: &attached
    a: {is: InstanceV2, metadata: {labels: {is: a}}}
    disk-a: {attachedTo: {is: a}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - {put: {Secret boot: B}, then: {happened: [-disk-a], turns: {a: Detaching}}}
  - {seconds: 30, then: {happened: [-a]}}
  - {seconds: 30, then: {happened: [+a]}}
  - {seconds: 30, then: {happened: [+disk-a], attached: {disk-a: a}, tickets: []}}

- name: after a revert, an attachment comes back only once the old one is gone
  input: {machines: [{onChange: Replace, settle: 0s, replaceWith: [disk-*]}]}
  machines: *attached
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, then: {happened: [], turns: {a: Attaching}}}
  - {seconds: 30, then: {happened: [+disk-a], attached: {disk-a: a}, tickets: []}}

- name: Reinstall on Metal3 takes the image away, and puts it back with the new content
  input: &reinstall {machines: [{onChange: Reinstall, settle: 0s, hooks: *plain}]}
  machines: &host {host: {is: Metal3, spec: {online: true, image: {url: 'https://images.example.org/a.qcow2'}}}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {seconds: 30, then: {turns: {host: Deprovisioning}, machines: {host: {has: A}}}}
  - seconds: 30
  - seconds: 30
  - seconds: 30
    then: {current: UpToDate, secrets: [team-a], machines: {host: {runs: B, boots: 2, created: 1}}}

- name: a wipe that has begun runs to its end after a revert
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  machines: *host
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, then: {turns: {host: Deprovisioning}}}
  - {seconds: 30, then: {turns: {host: Starting}}}
  - {seconds: 30, then: {current: UpToDate, machines: {host: {runs: A, boots: 2}}}}

- name: a damaged ticket does not put the image back on a host that is being wiped
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  machines: *host
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {patch: {ticket: {data: {version: '9'}}}, seconds: 30, then: {current: Blocked, machines: {host: {boots: 1}}}}

- name: on 1.20 hooks and CreateFirst are Blocked, as every turn is
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  input: {machines: [{<<: *entry, strategy: CreateFirst}]}
  steps:
  - {}
  - {xr: {spec: {userdata: B}}, then: {current: Blocked, happened: []}}

- name: a drain hook that the API server refuses is tried again after a pause, not in a loop
  input: {machines: [{onChange: Replace, settle: 0s, hooks: *plain}]}
  steps:
  - {put: {Secret boot: A}, invalidKind: Job}
  - {put: {Secret boot: B}, then: {stalled: false, happened: []}}
  - {seconds: 2, then: {stalled: false, happened: []}}
  - {seconds: 8, then: {stalled: Blocked, happened: []}}
  - {seconds: 15, then: {stalled: Blocked, happened: []}}
  - {invalidKind: null, seconds: 15, then: {current: UpToDate}}

- name: an error that passes is no stall
  input: {machines: [{onChange: Replace, settle: 0s, hooks: *plain}]}
  steps:
  - {put: {Secret boot: A}, invalidKind: Job}
  - {put: {Secret boot: B}, then: {stalled: false, current: Replacing, says: pauses for a moment}}
  - {invalidKind: null, seconds: 2, then: {current: UpToDate}}

- name: a Job does not delete itself
  input: {machines: [{onChange: Replace, hooks: {verify: {manifest: {apiVersion: batch/v1, kind: Job, spec: {backoffLimit: 1, ttlSecondsAfterFinished: 0}}}}}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {hookSpec: {backoffLimit: 1}}}

- name: the turn of a removed machine that is never deleted is reported
  input: {machines: [{onChange: Replace}]}
  machines: *two
  bootSeconds: 9000
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - machines: {b: {is: InstanceV2}}
  - {seconds: 3601, then: {stalled: DeadlineExceeded, says: Removed since}}

- name: a turn stands still while its machine's record is damaged
  input: *hooked
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - {put: {Secret boot: B}, then: {hooks: [server drain]}}
  - {cutHash: server, then: {current: Blocked, happened: [], hooks: [server drain], tickets: [server Admitted]}}

- name: a drain that ended before a revert does not count for the next change
  input: {machines: [{<<: *entry, replaceWith: [disk-*]}]}
  machines: *attached
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {seconds: 30, then: {turns: {a: Detaching}}}
  - {jobs: {drain: Hang, verify: Hang}, put: {Secret boot: A}}
  - {seconds: 90, then: {turns: {a: Verifying}}}
  - {put: {Secret boot: B}, then: {turns: {a: Draining}}}
