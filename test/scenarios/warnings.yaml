# A change that the function has warned about, or that approval holds, goes nowhere by itself.

- name: a changed part with a warning needs the change's own token before it disrupts a machine
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: &misspelt "#cloud-config\nssh_authorised_keys: []\n"}
    then: {current: AwaitingApproval, says: has a warning, happened: []}
  - {approveSource: *misspelt, then: {current: AwaitingApproval}}
  - {approve: true, then: {current: UpToDate, happened: [-server, +server]}}
  - {annotate: {rebuild: server=1, approve: null}, then: {happened: [-server, +server]}}
  - {put: {Secret boot: B}, then: {happened: [-server, +server]}}

- name: a warning in a part that has not changed holds nothing up
  xr: {}
  input: {machines: [{onChange: Replace, settle: 0s, userData: [{inline: *misspelt}, {secretRef: {name: boot}}]}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: UpToDate, happened: [-server, +server]}}

- name: a new value changes the template that has a warning
  xr: {spec: {name: a}}
  input:
    machines:
    - onChange: Replace
      userData: [{template: true, inline: "#cloud-config\nhostnam: ((values.name))\n"}]
      values: {name: {fromCompositeFieldPath: spec.name}}
  steps:
  - {}
  - {xr: {spec: {name: b}}, then: {current: AwaitingApproval, happened: []}}

- name: a warning keeps a change from a template, and not from a spec that disrupts nothing
  scope: Claimed
  machines: {template: {is: LaunchTemplate}, device: {is: native}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: *misspelt}, then: {current: AwaitingApproval, machines: {template: {has: A}, device: {has: *misspelt}}}}

- name: a machine that would not read the content is not replaced without a token
  input: *replace
  machines: {vm: {is: GCP Instance, spec: {forProvider: {bootDisk: {initializeParams: {image: debian-cloud/debian-12}}}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: AwaitingApproval, says: would not read, happened: []}}

- name: Manual holds every write, under the default onChange too
  scope: Claimed
  input: {machines: [{approval: Manual}]}
  machines: {template: {is: LaunchTemplate}, device: {is: native}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: AwaitingApproval, machines: {template: {has: A}, device: {has: A}}}}
  - {approve: true, then: {machines: {template: {has: B}, device: {has: B}}}}

- name: settle makes a slow provider look again, and so notices a machine that has failed
  input: {machines: [{onChange: Replace, deadline: 10m}]}
  machines: &two {a: {is: InstanceV2}, b: {is: InstanceV2}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nfails-later"}
  - {seconds: 300, then: {turns: {a: Starting}, machines: {b: {runs: A}}}}
  - {seconds: 601, then: {stalled: DeadlineExceeded, says: reports that powerState is error}}

- name: a provider that is asked late still has time to answer
  input: {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {xr: {metadata: {annotations: {crossplane.io/paused: 'true'}}}, seconds: 600}
  - {xr: {metadata: {annotations: {crossplane.io/paused: null}}}, then: {turns: {server: Settling}}}
  - {seconds: 29, then: {turns: {server: Settling}}}
  - {seconds: 1, then: {tickets: []}}

- name: a successor that fails during settle costs no machine
  input: {machines: [{onChange: Replace, strategy: CreateFirst}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: "#!/bin/sh\nfails-later"}
  - {seconds: 300, then: {turns: {server: StartingSuccessor}, machines: {server: {runs: A}}}}
