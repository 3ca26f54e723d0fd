# Order, rebuilds, source tokens, and what the XR shows of its machines.

- name: servers go first, and workers then learn the new server's address
  xr: {}
  input: &cluster
    statusFieldPath: status.userData
    machines:
    - name: workers
      match: {names: [a-worker]}
      userData: [{secretRef: {name: boot}}, {name: join, template: true, inline: "#!/bin/sh\njoin ((values.server | quote))\n"}]
      values: {server: {fromMachine: {name: server-0, fieldPath: status.atProvider.accessIpV4}}}
      onChange: Replace
      maxUnavailable: 3
      after: [servers]
    - {name: servers, userData: [{secretRef: {name: boot}}], onChange: Replace}
  machines: {a-worker: {is: InstanceV2}, server-0: {is: InstanceV2}, server-1: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
    then: {happened: [+server-0, +server-1, +a-worker], status: {userData: {machines: 3, current: 3, summary: 3/3, outdated: []}}}
  - put: {Secret boot: B}
    then:
      says: waiting for servers (0 of 2 done)
      machines: {a-worker: {outdated: true}, server-0: {outdated: false}}
      status:
        userData:
          summary: 0/3
          outdated:
          - {name: server-0, state: Settling, since: '2026-01-05T12:00:00Z', changed: [boot]}
          - {name: a-worker, state: AwaitingTurn, changed: [boot, values]}
          - {name: server-1, state: AwaitingTurn, changed: [boot]}
  - {seconds: 10, then: {writes: 0}}
  - {seconds: 290, then: {happened: [-server-1, +server-1], says: (1 of 2 done)}}
  - {seconds: 300, then: {happened: [-a-worker, +a-worker]}}
  - {seconds: 300, then: {current: UpToDate, happened: [], status: {userData: {summary: 3/3}}}}

- name: a rebuild request gives each machine that it matches one turn
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  machines: &three {web-0: {is: InstanceV2}, web-1: {is: ORC}, db: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - {annotate: {rebuild: web-1=kernel}, then: {happened: [-web-1, +web-1], current: UpToDate, secrets: [team-a]}}
  - {annotate: {rebuild: 'db=today, web-*=kernel'}, then: {happened: [-db, +db, -web-0, +web-0]}}
  - {annotate: {rebuild: db=today}, then: {happened: []}}
  - {annotate: {rebuild: null}, then: {happened: []}}
  - {annotate: {rebuild: db=tomorrow}, then: {happened: [-db, +db]}}
  - {annotate: {rebuild: db}, then: {happened: [], says: NAME=TEXT}}

- name: a rebuild obeys the window, and waits for the approval of a pending change
  input: {machines: [{onChange: Replace, approval: Manual, settle: 0s, window: {schedule: 0 13 * * *, duration: 1h}}]}
  steps:
  - put: {Secret boot: A}
  - annotate: {rebuild: server=1}
    then: {current: AwaitingWindow, says: a rebuild is requested, machines: {server: {outdated: true, marked: false}}}
  - {seconds: 3600, put: {Secret boot: B}, then: {current: AwaitingApproval, happened: []}}
  - {put: {Secret boot: A}, then: {current: UpToDate, happened: [-server, +server]}}

- name: a rebuild reinstalls a Metal3 host
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  machines: {host: {is: Metal3, spec: {online: true, image: {url: 'https://images.example.org/a.qcow2'}}}}
  steps:
  - put: {Secret boot: A}
  - {annotate: {rebuild: host=1}, then: {current: UpToDate, machines: {host: {boots: 2, created: 1}}}}

- name: under another onChange a rebuild is ignored, and the condition says so
  steps:
  - put: {Secret boot: A}
  - {annotate: {rebuild: server=1}, then: {current: Ignored, says: rebuild request is ignored, happened: []}}

- name: one source token approves an edit for every templated machine, and nothing else
  xr: {spec: {zone: a}}
  input:
    machines:
    - onChange: Replace
      approval: Manual
      settle: 0s
      userData:
      - {name: baseline, secretRef: {name: boot}}
      - {template: true, inline: "#!/bin/sh\nhostname ((machine.name | quote))-((values.zone | quote))\n"}
      values: {zone: {fromCompositeFieldPath: spec.zone}}
  machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: AwaitingApproval, says: [baseline changed, source token]}}
  - {approveSource: B, then: {current: UpToDate, happened: [-a, +a, -b, +b]}}
  - {put: {Secret boot: C}, xr: {spec: {zone: b}}, approveSource: C, then: {says: baseline and values changed, happened: []}}

- name: a source token does not approve the loss of an optional part
  xr: {}
  input: {machines: [{onChange: Replace, userData: [{secretRef: {name: boot}}, {secretRef: {name: extra, optional: true}}]}]}
  steps:
  - put: {Secret boot: A, Secret extra: "#!/bin/sh\ntrue"}
  - {put: {Secret boot: B, Secret extra: null}, approveSource: B, then: {current: AwaitingApproval, happened: []}}

- name: a token in the entry's approve list counts
  input: {machines: [{onChange: Replace, approval: Manual, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {approveInInput: B, then: {current: UpToDate, machines: {server: {runs: B}}}}

- name: a machine that ignores a change is labelled as outdated
  input: {machines: [{onChange: Ignore}]}
  steps:
  - {put: {Secret boot: A}, then: {machines: {server: {outdated: false}}}}
  - {put: {Secret boot: B}, then: {machines: {server: {outdated: true, marked: false}}}}
  - {put: {Secret boot: A}, then: {machines: {server: {outdated: false}}}}

- name: a wrong input is fatal, and names its path
  steps:
  - input: {machines: [{name: a, after: [b]}, {name: b, after: [a]}]}
    then: {fatal: 'machines[0].after forms a cycle'}
  - input: {machines: [{after: [nobody]}]}
    then: {fatal: 'machines[0].after[0] is not the name'}
  - input: {machines: [{name: a}, {name: a}]}
    then: {fatal: 'machines[1].name is already'}
  - input: {machines: [{strategy: CreateFirst}]}
    then: {fatal: 'machines[0].strategy can be CreateFirst only'}
  - input: {machines: [{onChange: Update, replaceWith: [disk]}]}
    then: {fatal: 'machines[0].replaceWith requires'}
  - input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {apiVersion: v1}}}}]}
    then: {fatal: 'machines[0].hooks.drain.manifest.kind is required'}
  - input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap, data: {a: ((values.token))}}}}}]}
    then: {fatal: 'machines[0].hooks.drain.manifest.data.a has a placeholder'}
  - input: {machines: [{values: {ip: {fromMachine: {name: server, fieldPath: status.ip}}}}]}
    then: {fatal: 'machines[0].values.ip reads a machine whose entry is not in after'}
  - input: {machines: [{name: a, match: {kinds: [Device]}}, {after: [a], values: {ip: {fromMachine: {name: server, fieldPath: status.ip}}}}]}
    then: {fatal: 'machines[1].values.ip reads a machine whose entry is not in after'}
  - input: {statusFieldPath: spec.userData}
    then: {fatal: statusFieldPath must be a field of your own under status}

- name: an unready worker that waits for the servers does not make them wait for it
  input: {machines: [{name: servers, match: {names: [server]}, onChange: Replace, settle: 0s}, {after: [servers], onChange: Replace, settle: 0s}]}
  machines: {a-worker: {is: InstanceV2}, server: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - patch: {a-worker: {status: {conditions: [{type: Ready, status: 'False'}]}}}
    put: {Secret boot: B}
    then: {happened: [-server, +server, -a-worker, +a-worker]}

- name: an unready machine takes its place in the queue before a ready one
  input: {machines: [{onChange: Replace, maxUnavailable: 2}]}
  machines: &abc {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - patch: {c: &down {status: {conditions: [{type: Ready, status: 'False'}]}}}
    put: {Secret boot: B}
    reconciles: 1
    then: {tickets: [a Queued, c Queued]}

- name: a machine that is about to be deleted counts as down, though its provider calls it ready
  input: {machines: [{match: {names: [c]}}, {onChange: Replace, maxUnavailable: 2}]}
  machines: *abc
  steps:
  - put: {Secret boot: A}
  - {patch: {c: *down}, put: {Secret boot: B}, until: Deleting, then: {happened: [-a]}}

- name: so does one that is being drained
  input: {machines: [{match: {names: [c]}}, {onChange: Replace, maxUnavailable: 2, hooks: {drain: {manifest: {apiVersion: v1, kind: ConfigMap}}}}]}
  machines: *abc
  steps:
  - put: {Secret boot: A}
  - {patch: {c: *down}, put: {Secret boot: B}, then: {happened: [+a drain], tickets: [a Admitted]}}

- name: a template that is not ready holds up no machine
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  machines: {server: {is: InstanceV2}, template: {is: LaunchTemplate}}
  steps:
  - put: {Secret boot: A}
  - {patch: {template: *down}, put: {Secret boot: B}, reconciles: 1, then: {tickets: [server Queued]}}

- name: an unready machine that waits for no entry holds up a named one
  input: {machines: [{match: {names: [a]}, name: first, onChange: Replace}, {}]}
  machines: *abc
  steps:
  - put: {Secret boot: A}
  - {patch: {c: *down}, put: {Secret boot: B}, then: {happened: [], says: waits for other machines}}

- name: an unready machine that waits for an entry holds up one that nobody can wait for
  input:
    machines:
    - {match: {names: [a]}, name: first, onChange: Replace, approval: Manual}
    - {match: {names: [b]}, after: [first], onChange: Replace}
    - {onChange: Replace}
  machines: *abc
  steps:
  - put: {Secret boot: A}
  - {patch: {b: *down}, put: {Secret boot: B}, then: {happened: [], says: 'c: boot changed, and it waits for other machines'}}

- name: an entry is done when it takes no turns, or when its machines' specs have been written
  input:
    machines:
    - {match: {names: [a]}, name: marked}
    - {match: {names: [b]}, name: written, onChange: Update, settle: 0s}
    - {after: [marked, written], onChange: Replace, settle: 0s}
  machines: {a: {is: AWS Instance}, b: {is: AWS Instance}, c: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {machines: {a: {runs: A}, b: {has: B}, c: {runs: B}}}}

- name: a place in the queue is given up when its entry moves to another budget
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Queued}
  - {input: {machines: [{onChange: Replace, budget: Composite}]}, reconciles: 1, then: {tickets: [], current: AwaitingTurn}}

- name: a claim needs no timer, since its write wakes the XR, and it is not lost at the deadline
  input: {machines: [{onChange: Replace, deadline: 10m}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Claimed, then: {ttl: 10}}
  - {seconds: 601, reconciles: 1, then: {tickets: [server Admitted]}}

- name: a turn that Crossplane has forgotten still counts against the XR's other machines
  input: *replace
  machines: *abc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - {forget: ticket, reconciles: 1, then: {tickets: [a Admitted]}}

- name: a machine that waits for an entry and is deleted by hand excuses no other that is down
  input:
    machines:
    - {match: {names: [server]}, name: first, onChange: Replace}
    - {match: {names: [a]}, after: [first], onChange: Replace}
    - {}
  machines: {a: {is: InstanceV2}, c: {is: InstanceV2}, server: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - {patch: {c: *down}, delete: a, put: {Secret boot: B}, reconciles: 1, then: {tickets: []}}

- name: a source token approves an edit to an inline part, though that is an edit to the input too
  xr: {}
  input: {machines: [&manual {onChange: Replace, approval: Manual, settle: 0s, userData: [{inline: A}]}]}
  steps:
  - {}
  - {input: {machines: [{<<: *manual, userData: [{inline: B}]}]}, then: {current: AwaitingApproval}}
  - {approveSource: B, then: {machines: {server: {runs: B}}}}

- name: a change needs no approval just because it is not known which parts have changed
  input: {machines: [{onChange: Replace, settle: 0s}]}
  steps:
  - {put: {Secret boot: A}, then: {state: {server: {digests: {of: '/^[0-9a-f]{12}$/', ignored: null}}}}}
  - {state: {server: {digests: null}}, put: {Secret boot: B}, then: {machines: {server: {runs: B}}}}

- name: under Ignore a machine keeps its record, so a later policy knows what it runs
  input: {machines: [{onChange: Ignore}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: Ignored, machines: {server: {stamped: true, has: A}}}}
  - {input: {machines: [{onChange: Replace, settle: 0s}]}, then: {machines: {server: {runs: B}}}}
