# What a machine's going does to the XR's other resources.

- name: a volume that is composed only while its machine is observed survives Replace
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  machines:
    server: &server {is: InstanceV2}
    volume: &volume {apiVersion: blockstorage.openstack.m.crossplane.io/v1alpha1, kind: VolumeV3, whileObserved: server}
    disk: &by-id {apiVersion: compute.openstack.m.crossplane.io/v1alpha1, kind: VolumeAttachV2, withIdOf: server, whileObserved: server}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - {seconds: 30}
  - {seconds: 30, then: {attached: {disk: server}}}
  - {put: {Secret boot: B}, then: {happened: [-disk]}}
  - {seconds: 30, then: {happened: [-server]}}
  - {seconds: 30, then: {happened: [+server]}}
  - {seconds: 30, then: {happened: [+disk], attached: {disk: server}, tickets: [], machines: {volume: {created: 1}}}}

- name: a machine that is composed only while another is ready survives that one's turn
  input: {machines: [{match: {names: [server]}, onChange: Replace, settle: 0s}, {userData: [{inline: A}]}]}
  machines: {server: *server, worker: {is: ORC, whileReady: server}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - seconds: 30
  - {put: {Secret boot: B}, then: {says: 'worker: no longer in the Composition, but kept'}}
  - seconds: 30
  - {seconds: 30, then: {current: UpToDate, secrets: [team-a], machines: {server: {runs: B}, worker: {created: 1, runs: A}}}}

- name: a volume that is really removed goes at once, or when the turn ends
  input: {machines: [{onChange: Replace, settle: 1m}]}
  machines: {server: *server, one: *volume, two: *volume}
  steps:
  - put: {Secret boot: A}
  - {machines: {server: *server, two: *volume}, then: {happened: [-one]}}
  - put: {Secret boot: B}
  - {machines: {server: *server}, then: {happened: []}}
  - {seconds: 60, then: {happened: [-two], tickets: []}}

- name: a machine that is deleted by hand keeps its volume, and gets its attachments again
  input: {machines: [{onChange: Replace, replaceWith: [listed]}]}
  machines:
    server: *server
    volume: {<<: *volume, whileReady: server}
    disk: {attachedTo: {}}
    listed: {apiVersion: example.org/v1, kind: Binding}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - {seconds: 30, then: {attached: {disk: server}}}
  - {delete: server, then: {happened: [-server, -disk, -listed], tickets: []}}
  - {seconds: 30, then: {happened: [+server], current: Replacing}}
  - seconds: 30
    then: {attached: {disk: server}, current: UpToDate, machines: {volume: {created: 1}, listed: {created: 2}}}

- name: a machine that goes unseen gets its attachments again, under any onChange
  machines: {server: *server, volume: *volume, disk: {attachedTo: {}}, other: *by-id}
  steps:
  - put: {Secret boot: A}
  - vanish: server
    then: {attached: {disk: server, other: server}, current: UpToDate, machines: {volume: {created: 1}, disk: {created: 2}}}
  - {seconds: 60, then: {writes: 0}}

- name: a volume that waits for its machine's ID survives when that machine goes unseen, under another name
  crossplane: '2.0'
  machines: {server: *server, volume: {<<: *volume, whileReady: server}, disk: {attachedTo: {}}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - seconds: 30
  - vanish: server
  - seconds: 30
  - {seconds: 30, then: {attached: {disk: server}, current: UpToDate, machines: {volume: {created: 1}}}}

- name: a machine that broke long after it came up keeps nothing else from going
  machines: {server: *server, volume: *volume}
  steps:
  - put: {Secret boot: A}
  - {seconds: 3601, patch: {server: {status: {conditions: [{type: Ready, status: 'False'}]}}}}
  - {machines: {server: *server}, then: {happened: [-volume]}}

- name: a renamed machine goes once the new one is created, since that may need its address to come up
  machines: {old: *server}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - {machines: {new: *server}, then: {happened: [+new, -old]}}

- name: only the attachments that name a machine go with it
  input: {machines: [{match: {names: [a]}, onChange: Replace, settle: 0s}, {}]}
  machines:
    a: {is: InstanceV2, metadata: {labels: {is: a}}}
    b: {is: InstanceV2, metadata: {labels: {is: b}}}
    disk-a: {attachedTo: {is: a}}
    disk-b: {attachedTo: {is: b}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {happened: [-disk-a, -a, +a, +disk-a], attached: {disk-a: a, disk-b: b}}}

- name: an attachment that the Composition binds to another ID is left alone
  machines:
    server: {is: InstanceV2, metadata: {name: web}}
    disk:
      apiVersion: compute.openstack.m.crossplane.io/v1alpha1
      kind: VolumeAttachV2
      spec: {forProvider: {instanceId: elsewhere, instanceIdRef: {name: web}}}
  steps:
  - {put: {Secret boot: A}, then: {machines: {disk: {created: 1}}}}

- name: another resource with the machine's ID is named in a warning, and is not deleted
  input: {machines: [{onChange: Replace, settle: 0s, approval: Manual}]}
  machines: &unknown {server: *server, backup: {apiVersion: example.org/v1, kind: Backup, withIdOf: server}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {says: 'its cloud ID is also in backup', events: [Warning Available, Warning AwaitingApproval]}}
  - {approve: true, then: {happened: [-server, +server]}}

- name: such a resource blocks the turn while a pattern of replaceWith matches nothing
  input: {machines: [{onChange: Replace, settle: 0s, replaceWith: [bakcup]}]}
  machines: *unknown
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {current: Blocked, says: 'backup names its cloud ID, and bakcup in replaceWith', happened: []}}
  - input: {machines: [{onChange: Replace, settle: 0s, replaceWith: [backup, spare-*]}]}
    then: {happened: [-backup, -server, +server, +backup], saysNot: cloud ID}

- name: a machine that is renamed to another kind stays until the new one can be created
  machines: {old: *server}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    machines: {new: {is: ORC}}
    then: {happened: [], says: in case it was renamed, current: SourceUnavailable}
  - {put: {Secret boot: A}, then: {happened: [+new, -old], current: UpToDate}}

- name: a machine that is renamed stays while the API server refuses the new one
  machines: {old: *server}
  steps:
  - {put: {Secret boot: A}, invalid: [new]}
  - {machines: {new: *server}, then: {happened: [], synced: false}}

- name: a machine that is deleted by hand is not desired while it is going
  machines: {server: {is: ORC}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - {put: {Secret boot: B}, then: {says: [Delete its object and it comes back new, The object is Server team-a/web-]}}
  - {delete: server, then: {current: Replacing, synced: true, holdsXrUnready: true}}
  - {vanishDuringReconcile: dying, then: {happened: [+server], machines: {server: {has: B}}}}

- name: a machine that an apply brings back with its old content is deleted again
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {vanishDuringReconcile: server, then: {current: UpToDate, secrets: [team-a], machines: {server: {runs: B, created: 3}}}}

- name: so is one that goes again before it is ready
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - delete: server
  - put: {Secret boot: B}
  - {vanishDuringReconcile: server, then: {current: UpToDate, machines: {server: {runs: B}}}}

- name: an outdated machine that is restored from a backup is not taken for such a copy
  machines: {server: {is: ORC}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {restore: [server], then: {current: ReinstallRequired, machines: {server: {runs: A, created: 2}}}}

- name: nor is one whose deletion may have left the real machine running
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, patch: {server: {spec: {deletionPolicy: Orphan}}}}
  - {vanishDuringReconcile: server, then: {current: ReinstallRequired, machines: {server: {created: 2}}}}

- name: a machine that comes back and never starts can be corrected
  input: *replace
  steps:
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - {delete: server, then: {current: Replacing, machines: {server: {created: 2}}}}
  - {put: {Secret boot: B}, then: {current: UpToDate, machines: {server: {runs: B, created: 3}}}}

- name: only a machine that is kept is reported, and any one machine that is coming up keeps a volume
  machines: &pair {old: *server, other: *server, volume: {apiVersion: example.org/v1, kind: Volume}}
  bootSeconds: 30
  steps:
  - put: {Secret boot: A}
  - seconds: 30
  - {machines: {new: *server, other: *server}, reconciles: 1, then: {says: 'old: no longer in', saysNot: volume}}
  - then: {happened: [-old]}
  - {seconds: 30, then: {happened: [-volume]}}

- name: a machine that is not ready keeps a volume until the deadline, and for longer only while it has no cloud ID
  input: {machines: [{deadline: 10m}]}
  machines: {server: {is: KubeVirt}, volume: *volume}
  steps:
  - put: {Secret boot: "#!/bin/sh\nnever-ready"}
  - {seconds: 600, machines: {server: {is: KubeVirt}}, then: {happened: []}}
  - {seconds: 1, then: {happened: [-volume]}}
  - machines: {server: {is: KubeVirt}, second: *server, other: {apiVersion: example.org/v1, kind: Volume}}
  - {seconds: 601, machines: {server: {is: KubeVirt}, second: *server}, then: {happened: []}}

- name: a machine that is renamed stays while the new one is an import that matches nothing
  steps:
  - put: {Secret boot: A}
  - machines: {new: {is: InstanceV2, metadata: {annotations: {crossplane.io/external-name: typo}}}}
    then: {happened: [+new], says: 'server: no longer in the Composition, but kept'}

- name: a volume survives when Crossplane forgets its machine for a reconcile
  machines: {server: {is: InstanceV2, metadata: {name: fixed}}, volume: *volume}
  steps:
  - put: {Secret boot: A}
  - {forget: server, then: {happened: []}}

- name: a copy that an apply has brought back stays if its content is wanted again
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
  - {vanishDuringReconcile: server, put: {Secret boot: A}, then: {happened: [-server, +server]}}

- name: a machine is not marked as one whose copy may be deleted until its provider holds it with a finalizer
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {state: {server: {object: {uid: /./}}}}}
  - {patch: {server: {metadata: {finalizers: null}}}, reconciles: 1, then: {state: {server: {object: null}}}}

- name: on 1.20, which has no tickets, a dying machine is held and pinned, and a copy of it is deleted again
  crossplane: '1.20'
  scope: Claimed
  xr: {spec: {userdata: A}}
  steps:
  - {}
  - {delete: server, reconciles: 1, then: {pinned: [server], says: being deleted. It is then created again}}
  - {}
  - xr: {spec: {userdata: B}}
  - {vanishDuringReconcile: server, then: {machines: {server: {runs: B}}}}

- name: an attachment that is younger than its machine is made again only if the provider has built that machine since
  steps:
  - put: {Secret boot: A}
  - {seconds: 60, machines: {server: *server, disk: {attachedTo: {}}}}
  - patch: {server: {metadata: {annotations: {crossplane.io/external-name: rebuilt}}, status: {atProvider: {id: rebuilt}}}}
    reconciles: 1
    then: {machines: {ticket: absent}}
  - patch: {server: {metadata: {annotations: {crossplane.io/external-create-succeeded: '2026-01-05T12:01:00Z'}}}}
    reconciles: 1
    then: {ticket: {state: Attaching}}

- name: an attachment that selected a machine which has gone is not taken for another machine's
  machines: {server: *server, db: {is: InstanceV2, metadata: {labels: {role: db}}}, disk: &db-disk {attachedTo: {role: db}}}
  steps:
  - put: {Secret boot: A}
  - {machines: {server: *server, disk: *db-disk}, then: {happened: [-db]}}

- name: an attachment that has a machine's name in another field is not that machine's
  input: *replace
  machines:
    server: {is: InstanceV2, metadata: {name: data}}
    disk: {apiVersion: compute.openstack.m.crossplane.io/v1alpha1, kind: VolumeAttachV2, spec: {forProvider: {volumeId: data, instanceId: other}}}
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, then: {happened: [-server, +server]}}

- name: a stranded attachment needs no ticket if it is going anyway, or is no longer wanted
  machines: {server: *server, going: {attachedTo: {}}, unwanted: {attachedTo: {}}}
  steps:
  - put: {Secret boot: A}
  - patch: {server: {metadata: {annotations: {crossplane.io/external-name: rebuilt}}, status: {atProvider: {id: rebuilt}}}}
    delete: going
    machines: {server: *server, going: {attachedTo: {}}}
    reconciles: 1
    then: {machines: {ticket: absent}}

- name: a machine that is deleted by hand leaves the queue, and has a ticket outside the budget
  input: *replace
  steps:
  - put: {Secret boot: A}
  - {put: {Secret boot: B}, until: Queued}
  - {delete: server, reconciles: 1, then: {tickets: [], recreations: [/^userdata-recreation-server-/]}}

- name: a machine that is kept is pinned if it was changing, so that a stale view cannot put its old content back
  steps:
  - put: {Secret boot: A}
  - {state: {server: {changing: true}}, machines: {new: *server}, reconciles: 1, then: {pinned: [server]}}

- name: a kept machine that was at rest is not pinned, because a busy status would then fail one reconcile after another
  steps:
  - put: {Secret boot: A}
  - {machines: {new: *server}, reconciles: 1, then: {says: but kept, pinned: []}}
