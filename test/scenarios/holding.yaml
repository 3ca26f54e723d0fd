- name: a live machine outlasts a source that is deleted, broken and restored
  input: {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    then:
      ready: SourceNotFound
      current: SourceUnavailable
      holdsXrUnready: false
      machines: &untouched {server: {has: A, created: 1, stamped: true, marked: false}}
  - put: {Secret boot: "#cloud-config\nhostname: [canary\n"}
    then: {ready: InvalidContent, says: line 3, tickets: [], machines: *untouched}
  - put: {Secret boot: A}
    then: {ready: Available, current: UpToDate, machines: *untouched}

- name: a machine is held when nothing declares its content, or no entry matches it, any more
  machines: {server: {is: GCP}}
  steps:
  - put: {Secret boot: A}
  - xr: {spec: {userdataSecretRef: null}}
    then: {ready: SourceNotFound, says: none is declared for it now, machines: &kept {server: {has: A, stamped: true}}}
  - input: {machines: [{match: {names: [other]}}]}
    then: {current: SourceUnavailable, machines: *kept}

- name: a machine whose name goes to another kind is not deleted while the source is missing
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    machines: {server: {is: GCP}}
    then: {ready: SourceNotFound, holdsXrUnready: true, machines: {server: {kind: Server, has: A, created: 1}}}

- name: a held machine still takes the earlier steps' other changes
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    machines: {server: {is: InstanceV2, spec: {forProvider: {flavorName: m1.large}}}}
    then: {machines: {server: {has: A, spec: {forProvider: {flavorName: m1.large}}}}}

- name: a mark outlasts the loss of the source
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {says: Delete its object and it comes back new, machines: {server: {has: A, marked: true}}}
  - put: {Secret boot: null}
    then: {machines: {server: {has: A, marked: true}}}
  - put: {Secret boot: B}
    delete: server
    then: {current: UpToDate, machines: {server: {runs: B, created: 2, marked: false}}}

- name: moving a content, or saving it another way, is no change
  input: {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: "#cloud-config\nhostname: a\n", ConfigMap moved: "\uFEFF#cloud-config\r\nhostname: a\r\n"}
  - xr: {spec: {userdataSecretRef: null, userdataConfigMapRef: {name: moved}}}
    then: {current: UpToDate, says: ConfigMap team-a/moved, machines: {server: {created: 1, marked: false}}}

- name: a person reinstalls, and copies reinstall into hash
  input: {machines: [{onChange: Update}]}
  machines: {host: {is: Metal3}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: ReinstallRequired, secrets: [team-a], machines: {host: {has: B, marked: true}}}
  - stamp: host
    then: {current: UpToDate, machines: {host: {has: B, marked: false}}}

- name: copying reinstall into hash hides nothing while the new content is not written
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - stamp: server
    then: {current: ReinstallRequired, machines: {server: {has: A, marked: true}}}

- name: an earlier step cannot set the marks
  machines:
    server:
      is: InstanceV2
      metadata: {annotations: {userdata.fn.crossplane.io/hash: 'v1:0', userdata.fn.crossplane.io/reinstall: 'v1:1'}}
  steps:
  - put: {Secret boot: A}
    then: {current: UpToDate, machines: {server: {marked: false}}}

- name: a rotating token marks nothing, and a new machine gets the latest
  xr: {}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\njoin ((values.token))"}]
      values: {token: {secretRef: {name: join}, ignoreChanges: true}}
      onChange: Replace
  machines: {server: {is: Azure}, harmless: {is: native}}
  steps:
  - put: {Secret join: one}
  - put: {Secret join: two}
    then:
      current: UpToDate
      secrets: [team-a]
      machines: {server: {has: "#!/bin/sh\njoin one", created: 1}, harmless: {has: "#!/bin/sh\njoin two", marked: false}}
  - delete: server
    then: {secrets: [team-a], machines: {server: {runs: "#!/bin/sh\njoin two"}}}

- name: a lost Secret is composed again while the content matches, and is Blocked otherwise
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - delete: secret
    then: {current: UpToDate, machines: {server: {has: A}}}
  - put: {Secret boot: B}
    then: {secrets: [team-a], machines: {server: {has: A}}}
  - delete: secret
    then: {current: Blocked, says: is gone, secrets: [], machines: {server: {created: 1}}}
  - put: {Secret boot: A}
    then: {current: UpToDate, machines: {server: {has: A, created: 1}}}

- name: a Secret goes with its machine
  machines: {one: {is: ORC}, two: {is: ORC, wrapped: true}}
  steps:
  - put: {Secret boot: A}
    then: {secrets: [team-a, team-a]}
  - machines: {}
    then: {secrets: [], machines: {one: absent, two: absent}}

- name: a machine that is being deleted is not up to date, and keeps its XR unready
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - delete: server
    then: {current: Replacing, holdsXrUnready: true}
  - seconds: 30
    then: {current: Replacing, holdsXrUnready: false, machines: {server: {created: 2}}}
  - {seconds: 30, then: {current: UpToDate}}

- name: a machine that holds the wanted content is adopted without a word
  xr: {}
  input: {machines: [{onChange: Replace}]}
  machines:
    inline: {is: InstanceV2, spec: {forProvider: {userData: A}}}
    referred: {is: ORC, spec: {resource: {userData: {secretRef: boot}}}}
  steps:
  - {step: false, put: {Secret boot: {value: B}}}
  - step: true
    then:
      current: UpToDate
      secrets: []
      machines:
        inline: {stamped: true, created: 1}
        referred: {stamped: true, created: 1, spec: {resource: {userData: {secretRef: boot}}}}

- name: content under a key that the provider does not read was never the machine's
  xr: {}
  machines: {server: {is: ORC, spec: {resource: {userData: {secretRef: boot}}}}}
  steps:
  - {step: false, put: {Secret boot: {user-data: A}}}
  - step: true
    then: {current: ReinstallRequired, machines: {server: {stamped: false, marked: true}}}

- name: any other machine that the function did not make needs approval, on a harmless kind too
  input: {machines: [{match: {names: [server]}, onChange: Replace, settle: 0s}, {}]}
  machines: {server: {is: InstanceV2}, harmless: {is: native}}
  steps:
  - step: false
  - step: true
    then: {ready: SourceNotFound, machines: {server: {created: 1, marked: false}, harmless: {created: 1}}}
  - put: {Secret boot: A}
    then:
      current: AwaitingApproval
      says: it was not created by this function
      tickets: []
      machines: {server: {has: null, marked: true}, harmless: {has: '', marked: true}}
  - approve: true
    then: {machines: {server: {runs: A, created: 2}, harmless: {has: A, marked: true, created: 1}}}

- name: the loss of an optional part needs approval, on a harmless kind too
  xr: {spec: {userdataSecretRef: {name: boot, optional: true}}}
  input: {machines: [{match: {names: [server]}, onChange: Replace, settle: 0s}, {}]}
  machines: {server: {is: InstanceV2}, harmless: {is: native}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    then: {current: AwaitingApproval, says: has gone, machines: {server: {has: A}, harmless: {has: A}}}
  - approve: true
    then: {machines: {server: {runs: '', created: 2}, harmless: {has: ''}}}

- name: a value that falls back to its default needs approval
  xr: {spec: {zone: b}}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\necho ((values.zone))"}]
      values: {zone: {fromCompositeFieldPath: spec.zone, default: a}}
      onChange: Replace
  steps:
  - then: {current: UpToDate}
  - xr: {spec: {zone: null}}
    then: {current: AwaitingApproval, machines: {server: {created: 1}}}
