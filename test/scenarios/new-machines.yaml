# A new machine gets only what its XR has been allowed, from the copy that the XR keeps.

- name: a machine that is added or deleted while a change is unapproved gets what its siblings run
  xr: {}
  input:
    machines:
    - onChange: Replace
      approval: Manual
      settle: 0s
      userData:
      - {secretRef: {name: boot}, template: true}
      - {secretRef: {name: token}, ignoreChanges: true}
      - {secretRef: {name: own-((machine.name))}}
      values: {zone: {configMapRef: {name: zone, key: userdata}}}
  machines: {a: {is: ORC}}
  steps:
  - put:
      Secret boot: "#!/bin/sh\necho old-((machine.name))-((values.zone))\n"
      Secret token: "#!/bin/sh\necho token-1\n"
      Secret own-a: "#!/bin/sh\necho own-a-1\n"
      Secret own-b: "#!/bin/sh\necho own-b-1\n"
      ConfigMap zone: east
  - put: {Secret boot: "#!/bin/sh\necho new-((machine.name))\n", Secret token: "#!/bin/sh\necho token-2\n", Secret own-a: "#!/bin/sh\necho own-a-2\n"}
    machines: {a: {is: ORC}, b: {is: ORC}}
  # The newest content no longer uses the value, which is kept with the rest.
  - then: {current: AwaitingApproval, contains: {b: old-b-east}, machines: {b: {outdated: true}}}
  - then: {contains: {b: token-2}}
  - then: {contains: {b: own-b-1}}
  - {delete: a, then: {contains: {a: old-a-east}}}
  - then: {contains: {a: own-a-1}, current: AwaitingApproval}
  - {approve: true, then: {current: UpToDate, contains: {a: own-a-2, b: new-b}}}
  - {delete: b, then: {contains: {b: new-b}}}

- name: a machine of a new entry gets the kept version of a source that other entries use
  xr: {}
  input:
    machines:
    - {match: {names: [server]}, approval: Manual, onChange: Replace, userData: [{secretRef: {name: boot}}, {inline: "#!/bin/sh\nlead\n"}]}
    - {approval: Manual, onChange: Replace, userData: [{secretRef: {name: boot}}, {inline: "#!/bin/sh\njoin\n"}]}
  steps:
  - put: {Secret boot: "#!/bin/sh\nold\n"}
  - put: {Secret boot: "#!/bin/sh\nnew\n"}
    machines: {server: {is: InstanceV2}, worker: {is: InstanceV2}}
    then: {contains: {worker: old}, machines: {worker: {outdated: true}}}
  - then: {contains: {worker: join}}
  - machines: {server: {is: InstanceV2}, worker: {is: InstanceV2}, second: {is: InstanceV2}}
    then: {contains: {second: old}}

- name: each value of the kept content is its own, and those with ignoreChanges are read afresh
  xr: {}
  input:
    machines:
    - approval: Manual
      onChange: Replace
      userData: [{secretRef: {name: boot}, template: true}]
      values:
        a: {configMapRef: {name: a, key: userdata}}
        b: {configMapRef: {name: b, key: userdata}}
        c: {configMapRef: {name: c, key: userdata}, ignoreChanges: true}
        d: {configMapRef: {name: d, key: userdata}, ignoreChanges: true}
  steps:
  - put: {Secret boot: "#!/bin/sh\necho ((values.a))-((values.b))-((values.c))-((values.d))\n", ConfigMap a: a1, ConfigMap b: b1, ConfigMap c: c1, ConfigMap d: d1}
  - put: {ConfigMap a: a2, ConfigMap b: b2, ConfigMap c: c2, ConfigMap d: d2}
    machines: {server: {is: InstanceV2}, new: {is: InstanceV2}}
    then: {contains: {new: a1-b1-c2-d2}}

- name: once its siblings are approved, a new machine gets the new content
  input: &manual {machines: [{onChange: Replace, approval: Manual, window: {schedule: 0 3 * * *, duration: 1h}}]}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {approve: true, machines: &two {server: {is: InstanceV2}, new: {is: InstanceV2}}, then: {machines: {server: {runs: A}, new: {runs: B}}}}

- name: a kept copy that does not match the machines' own record is not used
  input: *manual
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {tamperWithKept: Z, machines: *two, then: {machines: {new: {runs: B}}}}

- name: under Annotate, deleting a machine is advised only once that would bring the new content
  input: {machines: [{approval: Manual}]}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: ReinstallRequired, saysNot: comes back new, says: A new one would get the old too}}
  - {delete: server, then: {machines: {server: {runs: A, created: 2}}}}
  - {approve: true, then: {says: comes back new}}
  - {delete: server, then: {current: UpToDate, machines: {server: {runs: B}}}}

- name: the kept content goes where its own agent looks, whatever the newest content is for
  input: {machines: [{approval: Manual}]}
  machines: {server: &vm {is: VM Operator}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: '{"ignition": {"version": "3.4.0"}}'}
    machines: {server: *vm, new: *vm}
    then: {machines: {new: {runs: A, outdated: true, spec: {bootstrap: {cloudInit: {}}}}}}
  - {approve: true, delete: server}
  - {delete: new, then: {current: UpToDate}}
  - put: {Secret boot: B}
    machines: {server: *vm, new: *vm, third: *vm}
    then: {contains: {third: ignition}, machines: {third: {outdated: true, spec: {bootstrap: {vAppConfig: {}}}}}}

- name: the copy is made once a machine has run it, and moves on once they all have
  input: &approved {machines: [{onChange: Replace, approval: Manual}]}
  machines: *two
  steps:
  - {put: {Secret boot: A}, reconciles: 1, then: {current: UpToDate, machines: {kept: absent}}}
  - then: {keeps: [A], record: {kept: {copies: [{machines: [new, server], usesMachineName: false}]}}}
  - put: {Secret boot: B}
  - approve: true
  - {seconds: 300, then: {keeps: [A], machines: {new: {runs: B}}}}
  - {seconds: 300, then: {keeps: [B]}}

- name: nothing is kept for machines that ignore changes
  input: {waves: [{name: all}], machines: [{onChange: Ignore}]}
  steps:
  - {put: {Secret boot: A}, then: {machines: {kept: absent}}}

- name: an XR that keeps nothing does not ask which Crossplane this is
  crossplane: '2.0'
  xr: {spec: {userdata: A}}
  steps:
  - then: {asks: []}

- name: the copy has the optional sources that existed, and nothing with ignoreChanges
  xr: {}
  input: {machines: [{approval: Manual, userData: [{secretRef: {name: boot, optional: true}}, {secretRef: {name: token}, ignoreChanges: true}]}]}
  steps:
  - put: {Secret boot: A, Secret token: C}
    then: {keeps: [A], record: {kept: {copies: [{had: [/boot/]}]}}}

- name: a machine whose record is damaged does not vouch for the newest content
  input: *approved
  steps:
  - put: {Secret boot: A}
  - {state: {server: {v: 2}}, put: {Secret boot: B}, then: {keeps: [A]}}

- name: the only machine comes back from the copy when it goes unseen
  input: *approved
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {vanish: server, reconciles: 1, then: {readyMessage: 'server: userData from Secret team-a/boot key userdata.'}}
  - then: {machines: {server: {runs: A}}}

- name: a new machine is up to date from the start when the copy has the newest content
  input: *approved
  steps:
  - put: {Secret boot: A}
  - {machines: *two, reconciles: 1, then: {current: UpToDate}}

- name: each machine's own field is kept for that machine
  xr: {}
  input: *approved
  machines: {a: {is: InstanceV2, spec: {forProvider: {userData: A}}}, b: {is: InstanceV2, spec: {forProvider: {userData: B}}}}
  steps:
  - {}
  - machines: {a: {is: InstanceV2, spec: {forProvider: {userData: C}}}, b: {is: InstanceV2, spec: {forProvider: {userData: C}}}}
  - {delete: b, then: {machines: {b: {runs: B}}}}

- name: a Secret that machines name themselves is kept for any that names it
  xr: {}
  input: *approved
  machines: {server: &declaring {is: InstanceV2, spec: {forProvider: {userdataSecretRef: {name: boot}}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, machines: {server: *declaring, new: *declaring}, then: {machines: {new: {runs: A}}}}

- name: a kept part is read as it was, and one with ignoreChanges as it is now
  xr: {}
  input: {machines: [{approval: Manual, userData: [{secretRef: {name: boot}}, {secretRef: {name: token}, ignoreChanges: true}]}]}
  steps:
  - put: {Secret boot: "#!/bin/sh\nold", Secret token: "#!/bin/sh\ntoken"}
  - put: {Secret boot: IyEvYmluL3NoCm5ldw==, Secret token: IyEvYmluL3NoCmZyZXNo}
    input:
      machines:
      - {approval: Manual, userData: [{secretRef: {name: boot, encoding: Base64}}, {secretRef: {name: token, encoding: Base64}, ignoreChanges: true}]}
    machines: *two
    then: {contains: {new: old}}
  - then: {contains: {new: fresh}}

- name: a machine's own part is found beside new sources of other sorts, and not beside another of its own sort
  xr: {}
  input: {machines: [{approval: Manual, userData: [&boot {secretRef: {name: boot}}, &own {secretRef: {name: own-((machine.name))}}]}]}
  machines: {a: {is: InstanceV2}}
  steps:
  - put: {Secret boot: "#!/bin/sh\nold", Secret own-a: A, Secret own-b: B, Secret own-c: C, Secret more-a: A, Secret more-b: B, Secret more-c: C}
  - put: {Secret boot: "#!/bin/sh\nnew"}
    machines: {a: {is: InstanceV2}, b: {is: InstanceV2}}
    then: {says: 'b: boot changed,'}
  - input:
      machines:
      - approval: Manual
        userData: [*boot, *own, {inline: "#!/bin/sh\necho ((values.kind))", template: true}, {secretRef: {name: more-((machine.name))}, ignoreChanges: true}]
        values: {kind: {fromResourceFieldPath: kind}}
    delete: b
    then: {contains: {b: old}}
  - input: {machines: [{approval: Manual, userData: [*boot, *own, {secretRef: {name: more-((machine.name))}}]}]}
    machines: {a: {is: InstanceV2}, b: {is: InstanceV2}, c: {is: InstanceV2}}
    then: {contains: {c: new}}

- name: a machine that has the new content keeps it when the approval is taken away
  scope: Claimed
  input: *approved
  machines: {a: {is: native}, b: {is: native}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - approve: true
  - {annotate: {approve: null}, seconds: 300, then: {happened: [], machines: {a: {has: B, outdated: false}, b: {has: A}}}}

- name: a turn that has deleted its machine brings what was approved, though the approval is taken away
  input: *approved
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {approve: true, until: Deleting}
  - {annotate: {approve: null}, until: Starting, then: {machines: {server: {has: B}}}}

- name: a machine whose name turns out to be free in the cloud is built from the copy
  input: *approved
  machines: {server: {is: GCP Instance}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    machines: {server: {is: GCP Instance}, new: {is: GCP Instance, metadata: {annotations: {crossplane.io/external-name: free}}}}
    reconciles: 1
    then: {says: 'new: may exist in the cloud already'}
  - then: {machines: {new: {runs: A}}}

- name: the copy's own key says what has changed, after its source was deleted and made again
  input: *approved
  machines: &orc {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
  - put: {Secret boot: B}
    machines: {<<: *orc, new: {is: ORC}}
    reconciles: 1
    then: {says: 'new, server: boot changed', saysNot: was lost}

- name: the token of a machine that has an earlier key than the copy brings it back new
  input: {machines: [{onChange: Replace, approval: Manual, window: {schedule: 0 3 * * *, duration: 1h}}]}
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - approve: true
  - {delete: server, then: {machines: {server: {runs: B}}}}

- name: with a template, a new machine gets the new content once all its siblings are approved
  xr: {}
  input:
    machines:
    - {onChange: Replace, approval: Manual, window: {schedule: 0 3 * * *, duration: 1h}, userData: [{secretRef: {name: boot}, template: true}]}
  steps:
  - put: {Secret boot: "#!/bin/sh\nold ((machine.name))"}
  - put: {Secret boot: "#!/bin/sh\nnew ((machine.name))"}
  - approve: true
  - {machines: *two, then: {contains: {new: new new}}}

- name: but not while one of them is not
  xr: {}
  input:
    machines:
    - {onChange: Replace, approval: Manual, window: {schedule: 0 3 * * *, duration: 1h}, userData: [{secretRef: {name: boot}, template: true}]}
  steps:
  - put: {Secret boot: "#!/bin/sh\nold ((machine.name))"}
  - put: {Secret boot: "#!/bin/sh\nnew ((machine.name))"}
  - machines: *two
  - {approve: true, state: {new: {written: null}}, patch: {new: {metadata: {annotations: {userdata.fn.crossplane.io/hash: null}}}}}
  - {machines: {<<: *two, third: {is: InstanceV2}}, then: {contains: {third: old third}}}

- name: a part that is a file is kept with its path
  xr: {}
  input: {machines: [{approval: Manual, userData: [{secretRef: {name: boot}, file: {path: /etc/motd}}]}]}
  steps:
  - put: {Secret boot: old}
  - {put: {Secret boot: new}, machines: *two, then: {contains: {new: /etc/motd}, machines: {new: {outdated: true}}}}

- name: an optional source that appears reaches a new machine only once it is approved
  xr: {}
  input: {machines: [{approval: Manual, userData: [{inline: A}, {secretRef: {namespace: platform, name: extra, optional: true}}]}]}
  steps:
  - {}
  - {put: {Secret platform/extra: B}, machines: *two, then: {machines: {new: {runs: A}}}}
