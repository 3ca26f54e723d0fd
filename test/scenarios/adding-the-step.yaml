- name: empty network data is none, and a live machine loses it only with approval
  xr: {spec: {userdataSecretRef: {name: boot}, networkdataSecretRef: {name: boot}}}
  input: {machines: [{onChange: Replace, settle: 0s}]}
  machines: {vm: {is: KubeVirt}}
  steps:
  - put: {Secret boot: {userdata: A, networkdata: ''}}
    then: {says: gets no network data, machines: {vm: {runs: A, networkData: null}}}
  - put: {Secret boot: {userdata: A, networkdata: "version: 2\n"}}
    then: {machines: {vm: {networkData: "version: 2\n", created: 2}}}
  - put: {Secret boot: {userdata: A, networkdata: ''}}
    then: {current: AwaitingApproval, machines: {vm: {networkData: "version: 2\n", created: 2}}}

- name: KubeVirt's own reference needs no key for network data, but its Secret must exist and hold user data
  xr: {}
  machines:
    vm:
      is: KubeVirt
      spec:
        template:
          spec:
            volumes: [{name: init, cloudInitNoCloud: {secretRef: {name: boot}, networkDataSecretRef: {name: net}}}]
  steps:
  - put: {Secret boot: A}
    then: {ready: SourceNotFound, machines: {vm: absent}}
  - put: {Secret boot: '', Secret net: A}
    then: {ready: KeyNotFound, machines: {vm: absent}}
  - put: {Secret boot: A}
    then: {machines: {vm: {runs: A, networkData: null}}}

- name: a wrapped machine's reference to a Secret in its own cluster is left alone
  xr: {}
  machines:
    server: &wrapped {is: ORC, wrapped: true, spec: {resource: {userData: {secretRef: boot}}}}
    host: {is: Metal3, wrapped: true, spec: {userData: {name: boot, namespace: machines}}}
  steps:
  - then:
      ready: Available
      says: 'host, server: left alone'
      holdsXrUnready: false
      machines:
        server: {stamped: false, spec: {forProvider: {manifest: {spec: {resource: {userData: {secretRef: boot}}}}}}}
        host: {stamped: false}

- name: so is the reference of a claim's machine that is in another namespace
  scope: Claimed
  xr: {}
  machines: {server: {is: ORC, metadata: {namespace: machines}, spec: {resource: {userData: {secretRef: boot}}}}}
  steps:
  - put: {Secret machines/boot: {value: A}}
    then: {ready: Available, asks: [Secret team-a/boot], machines: {server: {runs: A, stamped: false}}}

- name: a machine that the function has filled is held when its source goes, and waits if it is deleted
  xr: {}
  machines: {server: *wrapped}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: null}
    then: {ready: SourceNotFound, machines: {server: {has: A}}}
  - delete: server
    then: {ready: SourceNotFound, machines: {server: absent}}

- name: a machine still waits for a source that is plainly the function's to read
  xr: {}
  input: {machines: [{match: {names: [listed]}, userData: [{declared: {}}]}, {}]}
  machines:
    listed: *wrapped
    beside: {is: ORC, spec: {resource: {userData: {secretRef: boot}}}}
    common: {is: ORC, wrapped: true, spec: {userdataSecretRef: {name: boot}}}
    keyed: {is: Metal3, wrapped: true, spec: {userData: {name: boot, key: web}}}
    elsewhere: {is: Metal3, wrapped: true, spec: {userData: {name: boot, namespace: team-b}}}
    blank: {is: Azure, wrapped: true, spec: {forProvider: {customDataSecretRef: {name: boot}}}}
  steps:
  - then: {machines: {listed: absent, beside: absent, common: absent, keyed: absent, elsewhere: absent, blank: absent}}

- name: and it is not created without the user data that the XR declares for it
  machines: {host: {is: Metal3, wrapped: true, spec: {networkData: {name: net}}}}
  steps:
  - put: {Secret boot: A}
    then: {ready: SourceNotFound, machines: {host: absent}}

- name: when no machine takes the XR's user data, the message names the kinds and shows the entry to write
  machines:
    address: &address {apiVersion: net.cloud.example/v1, kind: Address, spec: {forProvider: {}}}
    vm: &unknown {apiVersion: vm.cloud.example/v1, kind: Server, spec: {forProvider: {}}}
  steps:
  - put: {Secret boot: A}
    then:
      ready: Unused
      says:
      - Address.net.cloud.example, Server.vm.cloud.example
      - 'kinds: [{group: vm.cloud.example, kind: Server, fieldPath: spec.forProvider.userData}]'
  - input: {kinds: [{group: vm.cloud.example, kind: Server, fieldPath: spec.forProvider.userData}]}
    then: {ready: Available, saysNot: known kind}

- name: the same for the input's user data, with the field that the resource has, unless nothing looks like a machine
  xr: {}
  input: {machines: [{userData: [{inline: A}]}]}
  machines: {address: *address}
  steps:
  - then: {ready: null}
  - machines:
      vm: *unknown
      box: {apiVersion: vm.cloud.example/v1, kind: Box, spec: {boot: [{cloudInit: ''}]}}
    then: {says: "kind: Box, fieldPath: 'spec.boot[0].cloudInit'"}
