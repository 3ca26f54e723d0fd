- name: an XR with no home cannot have a password written into a machine, until the author lists its namespace
  scope: Cluster
  xr: {spec: {userdataSecretRef: {name: boot, namespace: team-b}, customdataSecretRef: {name: db, namespace: team-b}}}
  machines: {device: {is: native}}
  steps:
  - put: {Secret team-b/boot: A, Secret team-b/db: {password: hunter2}}
    then: {ready: NamespaceNotAllowed, says: add team-b to allowedNamespaces, saysNot: password, machines: {device: absent}}
  - xr: {spec: {customdataSecretRef: {key: password, optional: true}}}
    then: {ready: NamespaceNotAllowed, machines: {device: absent}}
  - input: {allowedNamespaces: [team-b]}
    then: {machines: {device: {runs: A, customData: hunter2}}}

- name: it still gets a usual key of any channel, and content with a header under any key, with no input
  scope: Cluster
  xr: {spec: {userdataSecretRef: {name: boot, namespace: team-b}, customdataSecretRef: {name: role, namespace: team-b}}}
  machines: {device: {is: native}}
  steps:
  - put: {Secret team-b/boot: {web.yaml: A}, Secret team-b/role: {custom-data: web}}
    then: {machines: {device: {runs: A, customData: web}}}
  - put: {Secret team-b/boot: {web.ign: '{"ignition": {"version": "3.4.0"}}'}}
    then: {ready: Available}
  - put: {Secret team-b/boot: {web.b64: IyEvYmluL3NoCnRydWUK}}
    xr: {spec: {userdataSecretRef: {encoding: Base64}}}
    then: {machines: {device: {has: "#!/bin/sh\ntrue\n"}}}

- name: it is not told which keys a Secret has
  scope: Cluster
  xr: {spec: {userdataSecretRef: {name: db, namespace: team-b}}}
  steps:
  - put: {Secret team-b/db: {alice: one, bob: two}}
    then: {ready: KeyNotFound, says: has 2 keys, saysNot: alice}

- name: a Secret in kube-system gives it nothing, whatever it holds, and a ConfigMap there is read
  scope: Cluster
  xr: {spec: {userdataSecretRef: {name: boot, namespace: kube-system}}}
  steps:
  - put: {Secret kube-system/boot: A, ConfigMap kube-system/boot: {any: B}}
    then: {ready: NamespaceNotAllowed, asks: [], machines: {server: absent}}
  - input: {allowedNamespaces: [kube-system]}
    then: {machines: {server: {runs: A}}}
  - input: null
    xr: {spec: {userdataSecretRef: null, userdataConfigMapRef: {name: boot, namespace: kube-system}}}
    then: {ready: Available, machines: {server: {has: A, marked: true}}}

- name: it cannot pick a value's Secret by name either, though the input can
  scope: Cluster
  xr: {spec: {cluster: db}}
  input:
    machines:
    - userData: &join [{template: true, inline: "#!/bin/sh\njoin ((values.token))"}]
      values:
        cluster: {fromCompositeFieldPath: spec.cluster}
        token: {secretRef: {name: ((values.cluster)), namespace: tokens}}
  steps:
  - put: {Secret tokens/db: {token: abc}}
    then: {ready: NamespaceNotAllowed, machines: {server: absent}}
  - input: {machines: [{userData: *join, values: {token: {secretRef: {name: db, namespace: tokens}}}}]}
    then: {contains: {server: join abc}}
