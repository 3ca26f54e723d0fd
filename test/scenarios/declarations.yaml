- name: the XR names a Secret
  steps:
  - put: {Secret boot: A}
    then:
      ready: Available
      current: UpToDate
      says: 'server: userData from Secret team-a/boot key userdata.'
      asks: [Secret team-a/boot]
      events: []
      ttl: 60
      holdsXrUnready: false
      machines: {server: {runs: A, stamped: true, marked: false}}

- name: every form on the XR, in both spellings and both places
  xr: {spec: {userDataSecretRef: {name: boot}}}
  machines: {server: {is: native}}
  steps:
  - put: {Secret boot: A, ConfigMap boot: B}
    then: {machines: {server: {has: A}}}
  - xr: {spec: {userDataSecretRef: null, userdataConfigMapRef: {name: boot}}}
    then: {machines: {server: {has: B}}}
  - xr: {spec: {userdataConfigMapRef: null, userdataRef: {kind: Secret, name: boot}}}
    then: {machines: {server: {has: A}}}
  - xr: {spec: {userdataRef: null, userdata: {valueFrom: {kind: ConfigMap, name: boot}}}}
    then: {machines: {server: {has: B}}}
  - xr: {spec: {userdata: null, parameters: {userData: C}}}
    then: {machines: {server: {has: C}}}

- name: the machine's own declaration comes before the XR's, and is taken out
  machines:
    own: {is: InstanceV2, spec: {forProvider: {userdataConfigMapRef: {name: own}}}}
    plain: {is: InstanceV2}
  steps:
  - put: {Secret boot: A, ConfigMap own: B}
    then:
      ready: Available
      machines:
        own: {runs: B, forProvider: [availabilityZone, flavorName, imageId, imageName, name, network, powerState, userData]}
        plain: {runs: A}

- name: a Secret and a ConfigMap of one name are unrelated
  xr: {}
  machines:
    vm:
      is: VM Operator
      apiVersion: vmoperator.vmware.com/v1alpha1
      spec: {vmMetadata: {configMapName: boot, transport: CloudInit}}
  steps:
  - put: {Secret boot: {user-data: A}}
    then: {ready: SourceNotFound, says: ConfigMap team-a/boot, machines: {vm: absent}}
  - put: {ConfigMap boot: {user-data: B}}
    then: {machines: {vm: {runs: B}}}

- name: an Equinix Device takes user data and custom data, is marked on an edit and cleared on a revert
  scope: Claimed
  xr: {}
  machines:
    device:
      is: native
      spec:
        forProvider:
          userdataConfigMapRef: {name: boot, namespace: team-a, key: userdata, optional: false}
          customdataSecretRef: {name: custom}
  steps:
  - put: {ConfigMap boot: A, Secret custom: {customdata: '{"role": "web"}'}}
    then: {machines: {device: {runs: A, customData: '{"role": "web"}', marked: false}}}
  - put: {ConfigMap boot: B}
    then:
      current: ReinstallRequired
      events: [Warning ReinstallRequired]
      machines: {device: {has: B, runs: A, marked: true}}
  - put: {ConfigMap boot: A}
    then: {current: UpToDate, events: [Normal UpToDate], machines: {device: {has: A, marked: false, created: 1}}}

- name: two declarations in one place are an error that names both
  scope: Claimed
  xr: {}
  machines:
    device: {is: native, spec: {forProvider: {userdata: B, userdataRef: {kind: Secret, name: boot, namespace: team-a}}}}
  steps:
  - put: {Secret boot: {cloud-init: A}}
    then:
      ready: InvalidSource
      says: [spec.forProvider.userdata and, spec.forProvider.userdataRef]
      machines: {device: absent}
  - machines: {device: {is: native, spec: {forProvider: {userdataRef: {kind: Secret, name: boot, namespace: team-a}}}}}
    then: {ready: Available, current: UpToDate, machines: {device: {runs: A}}}

- name: the XR declares twice
  xr: {spec: {userdataSecretRef: {name: boot}, parameters: {userdata: B}}}
  steps:
  - put: {Secret boot: A}
    then: {ready: InvalidSource, says: [spec.userdataSecretRef, spec.parameters.userdata], machines: {server: absent}}

- name: an ORC Server's Secret is given the key that ORC reads
  xr: {}
  machines: {server: {is: ORC, spec: {resource: {userData: {secretRef: boot}}}}}
  steps:
  - then:
      ready: SourceNotFound
      current: SourceUnavailable
      says: Secret team-a/boot was not found
      events: [Warning SourceNotFound]
      holdsXrUnready: true
      machines: {server: absent}
  - put: {Secret boot: {user-data: A}}
    then: {events: [Normal Available, Normal UpToDate], secrets: [team-a], machines: {server: {runs: A}}}

- name: a kind's own fields are decoded as the kind encodes them
  xr: {}
  machines:
    aws: {is: AWS Instance, spec: {forProvider: {userData: A}}}
    aws64: {is: AWS Instance, spec: {forProvider: {userDataBase64: IyEvYmluL3NoCg==}}}
    nova64: {is: InstanceV2, spec: {forProvider: {userData: IyEvYmluL3NoCg==}}}
    azure: {is: Azure, spec: {forProvider: {userData: IyEvYmluL3NoCg==}}}
    gcp: {is: GCP, spec: {forProvider: {metadata: {user-data: IyEvYmluL3NoCg==, user-data-encoding: base64}}}}
    metal3: {is: Metal3, spec: {userData: {name: boot}}}
  steps:
  - put: {Secret boot: {value: B, other: C}}
    then:
      ready: Available
      machines:
        aws: {runs: A, forProvider: [availabilityZone, instanceType, region, tenancy, userDataBase64]}
        aws64: {runs: &script "#!/bin/sh\n"}
        nova64: {runs: *script}
        azure: {runs: *script}
        gcp: {runs: *script, spec: {forProvider: {metadata: {enable-oslogin: 'TRUE'}}}}
        metal3: {runs: B}

- name: KubeVirt's inline and referenced forms, in both volume types, leave its other volumes alone
  xr: {}
  machines:
    inline:
      is: KubeVirt
      spec:
        template:
          spec:
            volumes:
            - {name: init, cloudInitNoCloud: {userData: A, networkDataBase64: dmVyc2lvbjogMgo=}}
            - &root {name: root, persistentVolumeClaim: {claimName: web-root}}
    referred:
      is: KubeVirt
      spec: {template: {spec: {volumes: [*root, {name: init, cloudInitConfigDrive: {secretRef: {name: boot}}}]}}}
  steps:
  - put: {Secret boot: {userData: B}}
    then:
      machines:
        inline:
          runs: A
          networkData: "version: 2\n"
          spec:
            template:
              spec:
                volumes: [{name: init, cloudInitNoCloud: {}}, *root]
                domain: {devices: {disks: [{name: root}, {name: init}]}}
        referred: {runs: B, spec: {template: {spec: {volumes: [*root, {name: init, cloudInitConfigDrive: {}}]}}}}

- name: a malformed reference is named by its path, and never asked for
  xr: {spec: {userdataSecretRef: {name: Not_A_Name}}}
  steps:
  - then: {ready: InvalidSource, says: spec.userdataSecretRef.name must be an object name, asks: []}
  - xr: {spec: {userdataSecretRef: {name: boot, keys: x}}}
    then: {ready: InvalidSource, says: spec.userdataSecretRef.keys is an unknown field, asks: []}
  - xr: {spec: {userdataSecretRef: {keys: null, matchLabels: {}}}}
    then: {ready: InvalidSource, says: matchLabels must not be empty, asks: []}
  - xr: {spec: {userdataSecretRef: {matchLabels: {'bad key!': x}}}}
    then: {ready: InvalidSource, says: a label key, asks: []}
  - xr: {spec: {userdataSecretRef: null, userdataRef: {name: boot}}}
    then: {ready: InvalidSource, says: spec.userdataRef.kind, asks: []}

- name: a declaration that no machine uses
  machines: {}
  steps:
  - then: {ready: Unused, says: put this step after, asks: [], holdsXrUnready: false}

- name: a machine with no source is left alone, and so is the XR
  xr: {}
  steps:
  - then: {ready: null, asks: [], events: [], machines: {server: {runs: '', stamped: false}}}

- name: only machines that match get user data
  input: {machines: [{match: {names: [worker-*], kinds: [InstanceV2, Server.openstack.k-orc.cloud], labels: {role: w}}}]}
  machines:
    worker-1: {is: InstanceV2, metadata: {labels: {role: w}}}
    worker-2: {is: ORC, wrapped: true, metadata: {labels: {role: w}}}
    worker-3: {is: Hetzner, metadata: {labels: {role: w}}}
    worker-4: {is: InstanceV2}
    master: {is: InstanceV2, metadata: {labels: {role: w}}}
  steps:
  - put: {Secret boot: A}
    then:
      machines:
        {worker-1: {has: A}, worker-2: {has: A}, worker-3: {has: null}, worker-4: {has: null}, master: {has: null}}

- name: a machine that no entry matches is not created with a field that only this function reads
  xr: {}
  input: {machines: [{match: {names: [other]}}]}
  machines: {server: {is: InstanceV2, spec: {forProvider: {userdataSecretRef: {name: boot}}}}}
  steps:
  - put: {Secret boot: A}
    then: {ready: Unused, asks: [], machines: {server: absent}}

- name: an empty list is empty whatever is declared
  input: {machines: [{userData: []}]}
  xr: {}
  machines: {server: {is: InstanceV2, spec: {forProvider: {userData: A}}}}
  steps:
  - then: {ready: Available, machines: {server: {runs: '', stamped: true}}}

- name: a declared part needs a declaration, which fieldPath may find elsewhere
  input: {machines: [{userData: [{declared: {fieldPath: spec.boot}}]}]}
  xr: {}
  steps:
  - put: {Secret boot: A}
    then: {ready: SourceNotFound, says: Set spec.boot.userdataSecretRef, machines: {server: absent}}
  - xr: {spec: {boot: {userdataSecretRef: {name: boot}}}}
    then: {machines: {server: {runs: A}}}

- name: content for a channel that the kind lacks
  xr: {spec: {userdata: A, networkdata: 'version: 2'}}
  steps:
  - then: {ready: Unsupported, says: no place for networkData, machines: {server: absent}}

- name: one machine's trouble stops nothing else, so the XR can compose its own source
  xr: {}
  machines:
    good: {is: InstanceV2, spec: {forProvider: {userdataConfigMapRef: {name: made}}}}
    bad: {is: InstanceV2, spec: {forProvider: {userdataConfigMapRef: {name: missing}}}}
    source: {apiVersion: v1, kind: ConfigMap, metadata: {name: made}, data: {userdata: A}}
  steps:
  - then: {ready: SourceNotFound, says: 'bad: ConfigMap team-a/missing', machines: {good: {runs: A}, bad: absent}}

- name: Opaque content that looks like base64 arrives exactly, or not at all
  xr: {spec: {userdata: dGV4dA==}}
  input: {machines: [{format: Opaque}]}
  machines: {nova: {is: InstanceV2}, orc: {is: ORC}, hetzner: {is: Hetzner}, vsphere: {is: VM Operator}}
  steps:
  - then:
      ready: Unsupported
      says: 'would decode'
      machines: {nova: &exact {runs: dGV4dA==}, orc: *exact, hetzner: *exact, vsphere: absent}
