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
