- name: the old machine goes only once its successor has settled, and an address goes from one to the other
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 1m}]}
  machines: {server: {is: InstanceV2}, dns: {addressOf: server}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
    then: {happened: [+successor], turns: {server: StartingSuccessor}, holdsXrUnready: false, machines: {successor: {runs: B}}}
  - {seconds: 30, then: {turns: {server: SettlingSuccessor}, readdressed: {dns: 0}}}
  - seconds: 60
    then: {happened: [-server], turns: {server: CleaningUp}, readdressed: {dns: 1}, machines: {server: {runs: B}, successor: absent}}
  - {seconds: 30, then: {current: UpToDate, tickets: [], machines: {server: {runs: B, outdated: false}}}}
  - put: {Secret boot: C}
  - seconds: 30
  - {seconds: 60, then: {readdressed: {dns: 1}, machines: {server: {runs: C}}}}

- name: the successor is verified before the old machine is drained
  input: &hooked
    machines:
    - onChange: Replace
      strategy: CreateFirst
      settle: 0s
      replaceWith: [disk]
      hooks: {drain: &job {manifest: {apiVersion: batch/v1, kind: Job}}, verify: *job}
  machines: {server: {is: InstanceV2}, disk: {attachedTo: {}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then:
      happened: [+successor, +server verify, +server drain, -disk, -server, +disk]
      attached: {disk: server}
      current: UpToDate
      hooks: []

- name: a successor that fails costs no machine, and the correction replaces only it
  input: *hooked
  machines: &azure {server: {is: Azure LinuxVirtualMachine, spec: {forProvider: {networkInterfaceIds: null}}}}
  steps:
  - {put: {Secret boot: A}, jobs: {verify: Fail}}
  - {put: {Secret boot: B}, then: {stalled: HookFailed, machines: {server: {runs: A}, successor: {runs: B}}}}
  - jobs: {}
    put: {Secret boot: C}
    then: {happened: [-successor, +successor, +server verify, +server drain, -server], secrets: [team-a], machines: {server: {runs: C}}}

- name: a revert removes only the successor
  input: *hooked
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, then: {happened: [-successor], turns: {server: CleaningUp}}}
  - {seconds: 30, then: {happened: [], current: UpToDate, tickets: []}}

- name: a revert during the drain removes the successor, and verifies the old machine
  input: *hooked
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, then: {happened: [+server verify, -successor], tickets: [], machines: {server: {runs: A}}}}

- name: a missing source deletes neither machine
  input: &slow {machines: [{onChange: Replace, strategy: CreateFirst}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {put: {Secret boot: null}, seconds: 600, then: {happened: []}}
  - put: {Secret boot: B}
  - {seconds: 30, then: {happened: [-server], machines: {server: {runs: B}}}}

- name: a successor that is deleted by hand is made and proved again
  input: *slow
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {seconds: 299, delete: successor, then: {happened: [-successor, +successor]}}
  - {seconds: 299, then: {happened: []}}

- name: if the old machine is deleted by hand, its successor takes over at once
  input: *slow
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {delete: server, then: {happened: [-server], turns: {server: Settling}, machines: {server: {runs: B}}}}

- name: deleting the ticket leaks no successor
  input: {machines: [{onChange: Replace, strategy: CreateFirst, window: {schedule: 0 12 * * *, duration: 1m}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {seconds: 120, delete: ticket, then: {happened: [-successor], current: AwaitingWindow}}

- name: it is Blocked, naming the field, where two machines cannot exist together
  input: *slow
  machines:
    named: {is: InstanceV2, metadata: {name: fixed}}
    external: {is: GCP Instance, metadata: {annotations: {crossplane.io/external-name: vm}}}
    ports: {is: ORC}
    connected: {is: InstanceV2, spec: {writeConnectionSecretToRef: {name: login}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: Blocked, says: [sets metadata.name, external-name, spec.resource, writeConnectionSecretToRef], happened: []}

- name: a generated name that an earlier step copies into the desired machine is not a fixed one
  input: *slow
  machines: {server: {is: InstanceV2, metadata: {name: web-x7k2p, generateName: web-}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {happened: [+successor], machines: {successor: {metadata: {generateName: web-}}}}}

- name: a correction during the drain waits for the hand-over, since the successor has the workload
  input: &gated {machines: [{onChange: Replace, strategy: CreateFirst, settle: 0s, hooks: {drain: *job}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - {put: {Secret boot: C}, then: {happened: [], machines: {successor: {runs: B}}}}
  - {open: drain, then: {happened: [-server, +successor, +server drain], machines: {server: {runs: B}, successor: {runs: C}}}}

- name: a successor that is unready for a moment does not interrupt the drain
  input: *gated
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - patch: {successor: {status: {conditions: [{type: Ready, status: 'False'}]}}}
    then: {turns: {server: StartingSuccessor}, hooks: [server drain]}

- name: taking the approval away during the drain puts the old machine back into service
  input: {machines: [{onChange: Replace, strategy: CreateFirst, approval: Manual, settle: 0s, hooks: {drain: *job, verify: *job}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - approve: true
  - {annotate: {approve: null}, then: {happened: [+server verify, -successor], tickets: [], current: AwaitingApproval}}

- name: the old machine keeps its Secret until it is gone
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 0s}]}
  machines: *azure
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {seconds: 30, then: {turns: {server: CleaningUp}, secrets: [team-a, team-a]}}
  - {seconds: 30, then: {secrets: [team-a]}}

- name: the ticket has the successor's UID before it settles, and the messages speak of the successor
  input: *slow
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: StartingSuccessor, then: {ticket: {successorUid: /./}, says: its successor is not yet ready}}
  - then: {says: 'its successor is ready, and has settled at'}

- name: a successor that goes unseen is verified again
  input: &verified {machines: [{onChange: Replace, strategy: CreateFirst, hooks: {verify: *job}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {vanish: successor, then: {happened: [-successor, +successor, +server verify]}}

- name: a successor that is being deleted, or that its machine has released, is given up at once
  input: *slow
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {delete: successor, reconciles: 1, then: &discarding {turns: {server: DiscardingSuccessor}}}
  - {}
  - {release: successor, reconciles: 1, then: *discarding}

- name: a change of strategy removes the successor before the machine goes
  input: *slow
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {input: {machines: [{onChange: Replace}]}, then: {happened: [-successor, -server, +server]}}

- name: a rebuild needs a successor that was built after the request
  input: *slow
  steps:
  - put: {Secret boot: A}
  - {annotate: {rebuild: server=1}, then: {happened: [+successor]}}
  - {annotate: {rebuild: server=2}, then: {happened: [-successor, +successor]}}

- name: a correction gets its successor only once the earlier one is gone
  input: *slow
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - put: {Secret boot: B}
  - {put: {Secret boot: C}, then: {happened: [-successor], turns: {server: CleaningUp}}}
  - {seconds: 30, then: {happened: [+successor]}}

- name: a successor that the ticket does not name proves nothing
  input: *slow
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: CreatingSuccessor}
  - reconciles: 1
  - {patch: {ticket: {data: {successor: another}}}, reconciles: 1, then: {ticket: {state: CleaningUp, successorUid: null}}}

- name: a successor that was being discarded takes over if the machine goes first, and the turn waits for that one
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 0s, hooks: {verify: *job}}]}
  steps:
  - {put: {Secret boot: A}, jobs: {verify: Hang}}
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, until: DiscardingSuccessor}
  - {jobs: {}, vanish: server, then: {tickets: [], machines: {server: {runs: A}}}}

- name: a machine that is restored from a backup keeps the successor that has proved itself
  input: *verified
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {restore: [server], reconciles: 1, then: {ticket: {successor: /./, verified: 'true', leaving: null}}}
  - then: {happened: []}

- name: a machine that is restored while a discarded successor goes still waits for that
  input: *slow
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {put: {Secret boot: A}, until: DiscardingSuccessor}
  - {restore: [server], reconciles: 1, then: {ticket: {leaving: /./}}}

- name: a successor takes over from a machine that goes together with its ticket
  input: *slow
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {delete: ticket, vanish: server, then: {happened: [-server], machines: {server: {runs: B}, successor: absent}}}

- name: the successor of a machine that leaves the Composition goes before its Secret
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 0s}]}
  scope: Claimed
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Deleting}
  - {machines: {}, reconciles: 1, then: {secrets: [crossplane-system, crossplane-system]}}
  - then: {secrets: []}

- name: a copy of the old machine that a late apply brings back does not cost the successor its place
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 1m}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {turns: {server: SettlingSuccessor}}}
  - {vanishDuringReconcile: server, then: {turns: {server: SettlingSuccessor}, happened: [-server, +server]}}
  - {seconds: 60, then: {current: UpToDate, happened: [-server]}}

- name: the drain of the old machine does not count for a copy that a late apply brings back
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 0s, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  steps:
  - put: {Secret boot: A}
  - {jobs: {drain: Hang}, put: {Secret boot: B}, then: {turns: {server: Draining}}}
  - {vanishDuringReconcile: server, then: {ticket: {drain: Started}, happened: [-server, +server, +server drain]}}

- name: neither an edit to the old machine's record nor the hand-over is taken for a copy of that machine
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 1m}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {state: {server: {rebuild: [by-hand]}}, then: {happened: [-successor, +successor], ticket: {attempt: '3'}}}
  - {seconds: 60, until: Releasing, then: {ticket: {attempt: '4'}}}
