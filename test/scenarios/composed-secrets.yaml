# Which composed Secret a machine uses, and when one may go.

- name: a machine with no content has no Secret
  xr: {spec: {userdataSecretRef: {name: boot, optional: true}}}
  machines: &orc {server: {is: ORC}}
  steps:
  - then: {createdSecrets: 0, machines: {server: {created: 1}}}

- name: a namespaced machine that has no namespace is not created
  scope: Cluster
  xr: {spec: {userdata: A}}
  machines: {server: {is: ORC, metadata: {namespace: null}}}
  steps:
  - then: {ready: Unsupported, says: its Secret has nowhere to go}

- name: a Secret goes where its machine is, whatever namespace is desired now
  scope: Cluster
  xr: {spec: {userdata: A}}
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt, metadata: {namespace: one}}}
  steps:
  - {}
  - {machines: {server: {is: KubeVirt, metadata: {namespace: two}}}, xr: {spec: {userdata: B}}, then: {secrets: [one, one]}}

- name: a token that rotates while a turn prepares costs no other Secret
  xr: {}
  input: &token {machines: [{onChange: Replace, userData: [{secretRef: {name: boot}}, {secretRef: {name: token}, ignoreChanges: true}]}]}
  machines: *orc
  steps:
  - put: {Secret boot: A, Secret token: "#!/bin/sh\none"}
  - {put: {Secret boot: B}, until: Preparing}
  - {reconciles: 1, then: {createdSecrets: 1}}
  - {put: {Secret token: "#!/bin/sh\ntwo"}, until: Deleting, then: {createdSecrets: 0}}

- name: the successor gets the prepared Secret if one with a newer token is refused
  xr: {}
  input: *token
  machines: *orc
  steps:
  - put: {Secret boot: A, Secret token: "#!/bin/sh\none"}
  - {put: {Secret boot: B}, until: Deleting}
  - {put: {Secret token: "#!/bin/sh\ntwo"}, invalidKind: Secret, then: {contains: {server: one}}}

- name: a source that is made again with the same content costs no other Secret
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
  - {put: {Secret boot: A}, vanish: server, then: {createdSecrets: 0, machines: {server: {runs: A}}}}

- name: a machine is not deleted while its prepared Secret is being deleted
  input: &replace {machines: [{onChange: Replace}]}
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - reconciles: 2
  - {patch: {spare: {metadata: {finalizers: [slow]}}}, delete: spare, then: {happened: [], turns: {server: Preparing}}}

- name: nor while it has released that Secret
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - reconciles: 2
  - {release: spare, reconciles: 1, then: {happened: [], secrets: [team-a]}}

- name: a Secret that is no longer needed stays while the source is missing, and its machine is pinned until it has gone
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - reconciles: 1
  - {put: {Secret boot: null}, then: {tickets: [], secrets: [team-a, team-a]}}
  - {state: {server: {changing: null}}, then: {pinned: [server]}}
  - {put: {Secret boot: A}, then: {secrets: [team-a], pinned: []}}

- name: a lost Secret is composed again where its machine looks for it
  scope: Claimed
  input: {machines: [{onChange: Ignore}]}
  machines: {server: {is: Azure LinuxVirtualMachine}}
  steps:
  - put: {Secret boot: A}
  - {input: {secretNamespace: other, machines: [{onChange: Ignore}]}, delete: secret, then: {secrets: [crossplane-system]}}

- name: the key of a hash that no machine has any more is forgotten
  input: {machines: [{onChange: Replace, settle: 0s}]}
  machines: *orc
  steps:
  - {put: {Secret boot: A}, reconciles: 1, then: &one-key {secret: {metadata: {annotations: {userdata.fn.crossplane.io/keys: '/^\w{32}$/'}}}}}
  - {}
  - put: {Secret boot: null}
  - {put: {Secret boot: A}, then: {secret: {metadata: {annotations: {userdata.fn.crossplane.io/keys: '/^\w{32},\w{32}$/'}}}}}
  - {put: {Secret boot: B}, then: *one-key}

- name: a released Secret stays while its machine's record cannot be read
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - reconciles: 1
  - {release: spare, state: {server: {v: 2}}, then: {secrets: [team-a, team-a]}}

- name: a machine of another kind is created only once the Secret of the object that it displaces is marked to stay
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - machines: {server: {is: KubeVirt}}
    reconciles: 1
    then: {happened: [], secret: {metadata: {annotations: {userdata.fn.crossplane.io/retained: 'true'}}}}

- name: a prepared Secret does not serve once secretNamespace has changed
  scope: Claimed
  input: *replace
  machines: {server: {is: jet}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - reconciles: 1
  - {input: {<<: *replace, secretNamespace: other}, reconciles: 1, then: {createdSecrets: 1}}

- name: nor once a part with ignoreChanges has added a channel
  xr: {}
  input: {machines: [{onChange: Reinstall, userData: [{secretRef: {name: boot}}], networkData: [{secretRef: {name: net, key: userdata, optional: true}, ignoreChanges: true}]}]}
  machines: {server: {is: Metal3, spec: {online: true, image: {url: 'https://images.example.org/a.qcow2'}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Preparing}
  - reconciles: 1
  - {put: {Secret net: '{"links": [], "networks": []}'}, reconciles: 1, then: {createdSecrets: 1}}

- name: a stopped VM releases its old Secret only after the write, when it is seen not to have started meanwhile
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt, spec: {runStrategy: Halted}}, other: {is: Metal3}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, reconciles: 3, then: {machines: {server: {has: B}}, state: {server: {released: null}, other: {released: [/./]}}}}

- name: a lost Secret is noticed beside another one
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {input: {machines: [{onChange: Ignore}]}, delete: newest, then: {createdSecrets: 1}}

- name: a Secret in an Object is composed again on 1.20 too
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  machines: {server: {is: ORC, wrapped: true, metadata: {namespace: machines}}}
  steps:
  - {}
  - {delete: secret, then: {createdSecrets: 1, current: UpToDate}}

- name: a write that moves a machine to another Secret is pinned, even where it needs no announcement
  input: {kinds: [{group: example.org, kind: Crate, fieldPath: spec.secret, delivery: SecretName, secretKey: value, onWrite: Harmless}]}
  machines: {server: {apiVersion: example.org/v1, kind: Crate, spec: {}}}
  steps:
  - {put: {Secret boot: A}, then: {pinned: [server]}}
  - {delete: secret, reconciles: 1, then: {pinned: [], createdSecrets: 1}}

- name: a machine whose content has all gone is replaced without a Secret
  xr: {spec: {userdataSecretRef: {name: boot, optional: true}}}
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
  - {approve: true, then: {happened: [-server, +server]}}

- name: the prepared Secret makes room for a correction only if its machine is gone and the XR is not synced
  input: {machines: [{onChange: Replace, hooks: {drain: {manifest: {apiVersion: batch/v1, kind: Job}}}}]}
  machines: {server: {is: ORC}, other: {apiVersion: v1, kind: ConfigMap}}
  steps:
  - {put: {Secret boot: A}, jobs: {drain: Hang}}
  - put: {Secret boot: B}
  - invalid: [other]
  - {put: {Secret boot: C}, reconciles: 1, then: {secrets: [team-a, team-a, team-a]}}
  - invalid: []
  - {open: drain, seconds: 15, until: Deleting}
  - {vanish: dying, put: {Secret boot: D}, reconciles: 1, then: {createdSecrets: 1, secrets: [team-a, team-a, team-a]}}
  - {invalid: [other], put: {Secret boot: E}, reconciles: 1}
  - {put: {Secret boot: F}, reconciles: 1, then: {createdSecrets: 1, secrets: [team-a, team-a, team-a, team-a]}}

- name: a live machine forgets an earlier key too
  input: {machines: [{onChange: Reinstall, settle: 0s}]}
  machines: {server: {is: Metal3, spec: {online: true, image: {url: 'https://images.example.org/a.qcow2'}}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
  - {put: {Secret boot: B}, then: *one-key}

- name: a Secret serves only a machine whose channels it has exactly
  xr: {}
  input: {machines: [{userData: [{inline: A}], networkData: [{secretRef: {name: net, key: userdata, optional: true}}]}]}
  machines: {server: {is: Metal3}}
  steps:
  - put: {Secret net: '{"links": [], "networks": []}'}
  - {put: {Secret net: '{"networks": [], "links": []}'}, vanish: server, then: {createdSecrets: 1}}
  - {put: {Secret net: null}, vanish: server, then: {createdSecrets: 1}}

- name: a successor that has just taken over does not release the old machine's Secret
  input: {machines: [{onChange: Replace, strategy: CreateFirst, settle: 0s}]}
  machines: {server: {is: Azure LinuxVirtualMachine, spec: {forProvider: {networkInterfaceIds: null}}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Starting, then: {state: {server: {released: null}}}}

- name: with the Secret quota full, a live machine goes on naming the Secret that it can restart with
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt}, host: {is: Metal3}, vm: {is: VM Operator}}
  steps:
  - put: {Secret boot: A}
  - {secretQuota: 4, put: {Secret boot: B}, reconciles: 20}
  - then: {synced: false, machines: {server: {has: A}, host: {has: A}, vm: {has: A}}}
  - {secretQuota: null, then: {machines: {server: {has: B}, host: {has: B}, vm: {has: B}}}}

- name: a lost Secret is not reported while its machine is being given another
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, reconciles: 1}
  - {delete: secret, reconciles: 1, then: {current: Replacing}}
  - then: {current: ReinstallRequired, machines: {server: {has: B}}}

- name: a Secret in an Object follows its machine to another ProviderConfig, and stays while that machine leaves
  xr: {spec: {userdata: A}}
  machines: {server: &wrapped {is: ORC, wrapped: true, metadata: {namespace: machines}}}
  steps:
  - {}
  - {machines: {server: {<<: *wrapped, providerConfig: other}}, then: {secret: {spec: {providerConfigRef: {name: other}}}}}
  - {machines: {}, reconciles: 1, then: {secret: {metadata: {annotations: {userdata.fn.crossplane.io/machine: server}}}}}

- name: after a downgrade to 1.20, a lost Secret is reported, since composing it would fail the XR
  scope: Claimed
  xr: {spec: {userdata: A}}
  machines: {server: {is: jet}}
  steps:
  - {}
  - {delete: secret, crossplane: '1.20', then: {says: is gone}}

- name: a rebuilt machine gets the Secret that it had, if one with a newer token is refused
  xr: {}
  input: *token
  machines: *orc
  steps:
  - put: {Secret boot: A, Secret token: "#!/bin/sh\none"}
  - {annotate: {rebuild: server=kernel}, until: Deleting}
  - {put: {Secret token: "#!/bin/sh\ntwo"}, invalidKind: Secret, then: {machines: {server: {created: 2}}, contains: {server: one}}}

- name: a key that a policy has added to its Secret does not hold up a rebuild
  input: *replace
  machines: *orc
  steps:
  - put: {Secret boot: A}
  - {patch: {secret: {data: {owner: b3Bz}}}, annotate: {rebuild: server=kernel}, then: {happened: [-server, +server]}}

- name: a Secret whose content came from no Secret lists no key
  xr: {spec: {userdata: A}}
  machines: *orc
  steps:
  - {reconciles: 1, then: &no-key {secret: {metadata: {annotations: {userdata.fn.crossplane.io/keys: null}}}}}
  - then: *no-key

- name: a lost Secret is not reported in the response that moves its machine to another
  input: {machines: [{onChange: Update}]}
  machines: {server: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, reconciles: 2}
  - {delete: secret, reconciles: 1, then: {current: ReinstallRequired, machines: {server: {has: B}}}}

- name: a template that takes no Secret is written in every response, and is not pinned for that
  machines: {template: {is: LaunchTemplate}}
  steps:
  - {put: {Secret boot: A}, then: {current: UpToDate, pinned: []}}
