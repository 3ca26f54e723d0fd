# A hash that is keyed with a Secret's UID must survive that UID.

- name: only content that a Secret both feeds and delivers has a v2 hash
  xr: {}
  input:
    machines:
    - {match: {names: [public]}, userData: [{configMapRef: {name: boot}}]}
    - {match: {names: [token]}, userData: [{inline: A}, {secretRef: {name: boot}, ignoreChanges: true}]}
    - userData: [{secretRef: {name: boot}}]
  machines: {private: {is: ORC}, public: {is: ORC}, token: {is: ORC}, inline: {is: InstanceV2}, wrapped: {is: KubeVirt, wrapped: true}}
  steps:
  - put: {Secret boot: A, ConfigMap boot: A}
    then:
      machines: {private: {hashVersion: v2}, public: &v1 {hashVersion: v1}, token: *v1, inline: *v1, wrapped: *v1}

- name: a source that is deleted and made again disrupts nothing, and its next edit is noticed
  xr: {}
  input:
    machines:
    - onChange: Replace
      approval: Manual
      settle: 0s
      userData: [{secretRef: {name: boot}}, {secretRef: {name: token}, ignoreChanges: true}]
  machines: &orc {server: {is: ORC}}
  steps:
  - put: {Secret boot: A, Secret token: "#!/bin/sh\necho 1"}
  - put: {Secret boot: null, Secret token: "#!/bin/sh\necho 2"}
  - {put: {Secret boot: A}, then: {current: UpToDate, happened: []}}
  - put: {Secret boot: null}
  - {put: {Secret boot: B}, then: {current: AwaitingApproval, says: boot changed, saysNot: source token}}
  - {put: {Secret boot: A}, then: {current: UpToDate, happened: []}}
  - {put: {Secret boot: B}, approveSource: B, then: {current: UpToDate, happened: [-server, +server], secrets: [team-a]}}

- name: a source that is made again during a turn costs no second machine
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 5s}]}
  machines: {server: {is: Azure LinuxVirtualMachine, spec: {forProvider: {networkInterfaceIds: null}}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - put: {Secret boot: null}
  - {put: {Secret boot: B}, seconds: 5, then: {happened: [-server], current: UpToDate}}

- name: a restore gives every object a new UID, and disrupts nothing
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: null}, restore: [server, secret]}
  - {put: {Secret boot: A}, then: {current: UpToDate, happened: []}}

- name: a restore that leaves out the composed Secret asks before it disrupts anything
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: null}, delete: secret}
  - {put: {Secret boot: A}, then: {says: may not have changed at all, happened: [], tickets: []}}

- name: a machine whose spec is ahead of it is current again after a revert to a source that was made again
  input: {machines: [{onChange: Update}]}
  machines: {vm: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: ReinstallRequired}}
  - put: {Secret boot: null}
  - {put: {Secret boot: A}, then: {current: UpToDate, machines: {vm: {has: A}}}}

- name: credentials have no UID, so the XR gets a Secret whose UID stands in
  xr: {}
  input: {machines: [{onChange: Replace, userData: [{credentialsRef: {name: boot}}]}]}
  credentials: {boot: {userdata: A}}
  machines: *orc
  steps:
  - then: {current: UpToDate, machines: {server: {runs: A, hashVersion: v2}}}
  - {delete: report, then: {current: UpToDate, happened: []}}

- name: a lost Secret is no stall while the machine is on its way to other content
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  machines: *orc
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - {delete: secret, put: {Secret boot: B}, then: {current: Replacing, stalled: false, saysNot: is gone}}

- name: the XR gets that Secret if any one of its machines needs it
  xr: {}
  input: {machines: [{userData: [{credentialsRef: {name: boot}}]}]}
  credentials: {boot: {userdata: A}}
  machines: {a: {is: InstanceV2}, b: {is: ORC}}
  steps:
  - then: {machines: {b: {runs: A}}}

- name: credentials beside another part need that Secret too, and a ConfigMap's content is not keyed with it
  xr: {}
  input:
    machines:
    - {match: {names: [a]}, userData: [{credentialsRef: {name: boot}}, {inline: B}]}
    - {userData: [{configMapRef: {name: boot}}]}
  credentials: {boot: {userdata: A}}
  machines: {a: {is: ORC}, b: {is: ORC}}
  steps:
  - {}
  - {put: {ConfigMap boot: A}, then: {machines: {a: {hashVersion: v2}, b: {hashVersion: v1}}}}

- name: a new Secret holds the machine's earlier key from the start, and no key twice
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, reconciles: 2, then: {createdSecrets: 1, keys: 1}}
  - put: {Secret boot: null}
  - {put: {Secret boot: C}, reconciles: 1, then: {createdSecrets: 1, keys: 2}}
