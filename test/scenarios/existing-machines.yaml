# Machines that were there before their object was.

- name: an import is not written to, and is not said to be up to date
  input: {machines: [{onChange: Update, settle: 0s}]}
  machines: {vm: {is: AWS Instance, metadata: &imported {annotations: {crossplane.io/external-name: i-1}}}}
  steps:
  - cloud: {i-1: Z}
    put: {Secret boot: A}
    then: {current: AwaitingApproval, says: not created by this function, machines: {vm: {runs: Z, boots: 1, has: null, stamped: false}}}
  - {approve: true, then: {machines: {vm: {has: A, boots: 2}}}}

- name: an import that matches nothing does not become a machine
  machines: {server: {is: InstanceV2, metadata: *imported}}
  steps:
  - put: {Secret boot: A}
    then: {current: Blocked, says: matches nothing in the cloud, machines: {server: {boots: 0, spec: {managementPolicies: [Observe]}}}}
  - {put: {Secret boot: null}, then: {machines: {server: {boots: 0}}}}
  - {put: {Secret boot: A}, machines: {server: {is: InstanceV2}}, then: {current: UpToDate, machines: {server: {runs: A, created: 1}}}}

- name: where the user chooses the name, one that is free gives a new machine, and one that is taken is adopted
  input: {machines: [{onChange: Replace, settle: 0s}]}
  machines:
    free: {is: GCP Instance, metadata: {annotations: {crossplane.io/external-name: free}}}
    taken: {is: GCP Instance, metadata: {annotations: {crossplane.io/external-name: taken}}}
  steps:
  - cloud: {taken: Z}
    put: {Secret boot: A}
    then: {current: AwaitingApproval, machines: {free: {runs: A, boots: 1, stamped: true}, taken: {runs: Z, has: null, stamped: false}}}
  - {put: {Secret boot: B}, then: {happened: [-free, +free], machines: {free: {runs: B}}}}

- name: an observe-only machine gets no user data, not even what an earlier step declares
  machines: {server: {is: InstanceV2, metadata: *imported, spec: {managementPolicies: [Observe], forProvider: {userData: A}}}}
  xr: {}
  steps:
  - cloud: {i-1: Z}
    then: {current: ReinstallRequired, saysNot: comes back new, machines: {server: {runs: Z, has: null, stamped: false}}}

- name: a template that its provider may not update is not called up to date
  machines: {template: {is: LaunchTemplate, spec: {managementPolicies: [Observe, Create]}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: Blocked, says: lack Update, machines: {template: {has: A}}}}

- name: a provider that cannot only observe gets the content, and no hash
  scope: Claimed
  machines: {device: {is: native, metadata: *imported}}
  steps:
  - {cloud: {i-1: Z}, put: {Secret boot: A}, then: {current: ReinstallRequired, machines: {device: {runs: Z, stamped: false}}}}

- name: a live object under a fixed name is adopted, and a name that is free gives a new machine
  crossplane: '2.0'
  input: {machines: [{onChange: Update}]}
  machines: {old: {is: AWS Instance, metadata: {name: old}}, new: {is: AWS Instance, metadata: {name: new}}}
  steps:
  - create: [{is: AWS Instance, metadata: {name: old, namespace: team-a}, spec: {forProvider: {userData: Z}}}]
    put: {Secret boot: A}
    then: {current: AwaitingApproval, machines: {old: {has: Z, boots: 1, stamped: false}, new: {runs: A, stamped: true}}}

- name: on 1.20, which cannot look a name up, a machine with a fixed name is still created
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  machines: {server: {is: InstanceV2, metadata: {name: web}}}
  steps:
  - then: {current: UpToDate, machines: {server: {runs: A}}}

- name: an adopted machine's successor needs approval too if its optional source goes during the turn
  xr: {}
  input: {machines: [{onChange: Replace, userData: [{secretRef: {name: boot, optional: true}}]}]}
  machines: {server: {is: InstanceV2, metadata: {name: web}}}
  bootSeconds: 30
  steps:
  - {create: [{is: InstanceV2, metadata: {name: web, namespace: team-a}}], put: {Secret boot: A}}
  - {seconds: 30, approve: true, then: {happened: [-server]}}
  - {put: {Secret boot: null}, seconds: 30, then: {stalled: AwaitingApproval, machines: {server: absent}}}

- name: a machine that may not be created gets no content, and a kind without policies is not given any
  machines:
    observed: {is: InstanceV2, spec: {managementPolicies: [Observe]}}
    orc: {is: ORC, metadata: *imported}
  steps:
  - {put: {Secret boot: A}, reconciles: 1, then: {machines: {observed: {has: null}, orc: {has: A}}}}

- name: a local render shows a name that the user chooses as free, and one that the cloud assigns as an import
  machines: {}
  steps:
  - xr: {metadata: {creationTimestamp: null}}
    machines: {chosen: {is: GCP Instance, metadata: *imported}, assigned: {is: InstanceV2, metadata: *imported}}
    put: {Secret boot: A}
    reconciles: 1
    then: {machines: {chosen: {has: A}, assigned: {has: null}}}

- name: a machine is not judged until the Secret that its spec names has been fetched
  input: {machines: [{onChange: Replace}]}
  machines: {server: {is: ORC, spec: {resource: {userData: {secretRef: theirs}}}}}
  steps:
  - {step: false, put: {Secret theirs: {value: A}, Secret boot: A}}
  - input: {machines: [{onChange: Replace, userData: [{secretRef: {name: boot}}]}]}
    step: true
    unanswered: theirs
    then: {current: SourceUnavailable, says: until Crossplane fetches}

- name: a kind that is no provider's has no management policies, so an external name makes no import of it
  machines: {server: {is: KubeVirt, metadata: {annotations: {crossplane.io/external-name: web}}}}
  steps:
  - {put: {Secret boot: A}, reconciles: 1, then: {current: UpToDate, machines: {server: {has: A}}}}

- name: a machine is not adopted for the bytes in a field that its provider passes over for another
  xr: {}
  machines: {server: {is: AWS Instance, spec: {forProvider: {userData: other, userDataBase64: IyEvYmluL3NoCnRydWUK}}}}
  steps:
  - {step: false}
  - {step: true, xr: {spec: {userdata: "#!/bin/sh\ntrue\n"}}, machines: {server: {is: AWS Instance}}, then: {machines: {server: {stamped: false}}}}
