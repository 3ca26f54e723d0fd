- name: a value that nothing uses is not fetched and blocks nothing
  xr: {spec: {}}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\necho ((machine.name))"}]
      values:
        ip: {fromCompositeFieldPath: status.serverIP, ignoreChanges: true}
        token: {secretRef: {name: token}}
  steps:
  - then: {ready: Available, asks: [], machines: {server: {runs: "#!/bin/sh\necho server"}}}

- name: a template in a Secret decides which values matter, even in an encoded MIME part
  input:
    machines:
    - userData: [{declared: {}, template: true}]
      values: {token: {secretRef: {name: token}}, other: {secretRef: {name: other}}}
  steps:
  - put: {Secret boot: A}
    then: {ready: Available}
  # The part is "#!/bin/sh", then "((values.token))".
  - put: {Secret boot: "Content-Type: text/x-shellscript\nMIME-Version: 1.0\nContent-Transfer-Encoding: base64\n\nIyEvYmluL3NoCigodmFsdWVzLnRva2VuKSk="}
    then: {ready: SourceNotFound, says: Secret team-a/token was not found}
  - put: {Secret token: abc}
    then: {ready: Available}

- name: a value that is no longer used does not count as lost
  xr: {spec: {zone: a}}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\necho ((values.zone))"}, {secretRef: {name: extra, optional: true}}]
      values: {zone: {fromCompositeFieldPath: spec.zone, default: b}}
      onChange: Replace
  steps:
  - then: {machines: {server: {runs: "#!/bin/sh\necho a"}}}
  - input:
      machines:
      - userData: [{template: true, inline: "#!/bin/sh\necho"}, {secretRef: {name: extra, optional: true}}]
        values: {zone: {fromCompositeFieldPath: spec.zone, default: b}}
        onChange: Replace
    then: {machines: {server: {runs: "#!/bin/sh\necho", created: 2}}}

- name: a list comes from the XR, or from its default
  xr: {spec: {}}
  machines: {server: {is: native}}
  input:
    machines:
    - userData: [{template: true, inline: "#cloud-config\npackages: ((values.packages))\n"}]
      values: {packages: {fromCompositeFieldPath: spec.packages, default: [curl]}}
  steps:
  - then: {machines: {server: {has: "#cloud-config\npackages: [\"curl\"]\n"}}}
  - xr: {spec: {packages: [git, 'no']}}
    then: {machines: {server: {has: "#cloud-config\npackages: [\"git\",\"no\"]\n"}}}

- name: each machine gets the object that has its name
  xr: {spec: {}}
  machines: {one: {is: InstanceV2}, two: {is: InstanceV2}, Not_A_Name: {is: InstanceV2}}
  input: {machines: [{userData: [{secretRef: {namespace: platform, name: boot-((machine.name))}}]}]}
  steps:
  - put: {Secret platform/boot-one: A, Secret platform/boot-two: B}
    then:
      ready: InvalidSource
      asks: [Secret platform/boot-one, Secret platform/boot-two]
      machines: {one: {runs: A}, two: {runs: B}, Not_A_Name: absent}

- name: each machine gets the file that has its name
  xr: {spec: {}}
  machines: {one: {is: InstanceV2}, two: {is: InstanceV2}}
  input: {machines: [{userData: [{inline: a, file: {path: /((machine.name))}}]}]}
  steps:
  - then:
      machines:
        one: {has: "#cloud-config\nwrite_files:\n- {\"content\":\"a\",\"owner\":\"root:root\",\"path\":\"/one\",\"permissions\":\"0644\"}\n"}
        two: {has: "#cloud-config\nwrite_files:\n- {\"content\":\"a\",\"owner\":\"root:root\",\"path\":\"/two\",\"permissions\":\"0644\"}\n"}

- name: a name with a value from the XR passes the namespace, label and token guard
  xr: {spec: {}}
  input:
    machines: &from-xr
    - userData: [{secretRef: {namespace: platform, name: ((values.role))-boot}}]
      values: {role: {fromCompositeFieldPath: spec.role}}
  steps:
  - put: {Secret platform/web-boot: A, Secret platform/sa-boot: {userdata: B, $fields: {type: kubernetes.io/service-account-token}}}
    then: {ready: SourceNotFound, says: spec.role is not set, asks: []}
  - xr: {spec: {role: web}}
    then: {ready: NamespaceNotAllowed, asks: []}
  - input: {machines: *from-xr, allowedNamespaces: [platform], sourceLabels: {boot: 'yes'}}
    then: {ready: InvalidSource, says: boot=yes}
  - input: {machines: *from-xr, allowedNamespaces: [platform]}
    xr: {spec: {role: sa}}
    then: {ready: InvalidSource, says: service account token}
  - xr: {spec: {role: ../web}}
    then: {ready: InvalidSource, says: is not valid once it is filled in, asks: [], machines: {server: absent}}
  - xr: {spec: {role: web}}
    then: {machines: {server: {runs: A}}}

- name: a value's own reference is guarded in the same way, and a literal value needs no guard
  xr: {spec: {cluster: c1}}
  steps:
  - put: {Secret platform/c1-join: abc}
    input:
      machines:
      - userData: &join [{template: true, inline: "#!/bin/sh\necho ((values.token))"}]
        values: {cluster: {fromCompositeFieldPath: spec.cluster}, token: &token {secretRef: {namespace: platform, name: ((values.cluster))-join}}}
    then: {ready: NamespaceNotAllowed, asks: []}
  - input: {machines: [{userData: *join, values: {cluster: {value: c1}, token: *token}}]}
    then: {machines: {server: {runs: "#!/bin/sh\necho abc"}}}

- name: a wrong name or file is invalid input
  steps:
  - input: {machines: [{userData: &named [{secretRef: {name: ((values.a))}}]}]}
    then: {fatal: 'machines[0].userData[0].secretRef.name uses the value a, which is not in values'}
  - input: {machines: [{userData: *named, values: {a: {secretRef: {name: b}}}}]}
    then: {fatal: comes from a Secret or ConfigMap}
  - input: {machines: [{userData: *named, values: {a: {fromCompositeFieldPath: status.a, ignoreChanges: true}}}]}
    then: {fatal: so this source needs ignoreChanges too}
  - input: {machines: [{userData: [{inline: a, file: {path: /a}}], format: Opaque}]}
    then: {fatal: 'machines[0].userData[0].file cannot be used with format: Opaque'}
  - input: {machines: [{networkData: [{inline: a, file: {path: /a}}]}]}
    then: {fatal: 'machines[0].networkData[0].file is an unknown field'}

- name: the name of a reference on the XR holds no placeholders
  xr: {spec: {userdataSecretRef: {name: ((machine.name))}}}
  steps:
  - then: {ready: InvalidSource, asks: []}

- name: a Secret's user data key is not taken for network data
  xr: {spec: {userdataSecretRef: {name: boot}, networkdataSecretRef: {name: boot}}}
  machines: {vm: {is: KubeVirt}}
  steps:
  - put: {Secret boot: A}
    then: {ready: KeyNotFound, says: only the user data key userdata, machines: {vm: absent}}
  - put: {Secret boot: {value: A}}
    then: {ready: KeyNotFound, machines: {vm: absent}}
  - put: {Secret boot: A, Secret net: {value: "version: 2\n"}}
    xr: {spec: {networkdataSecretRef: {name: net}}}
    then: {ready: Available, machines: {vm: {has: A, networkData: "version: 2\n"}}}

- name: a machine that was given its user data as network data is not disrupted when that stops
  xr: {spec: {userdataSecretRef: {name: boot}, networkdataSecretRef: {name: boot, key: userdata, optional: true}}}
  machines: {vm: {is: KubeVirt}}
  input: {machines: [{onChange: Replace}]}
  steps:
  - put: {Secret boot: A}
    then: {machines: {vm: {networkData: A}}}
  - xr: {spec: {networkdataSecretRef: {key: null}}}
    then: {current: AwaitingApproval, machines: {vm: {networkData: A, created: 1}}}
  - xr: {spec: {networkdataSecretRef: {optional: false}}}
    then: {ready: KeyNotFound, machines: {vm: {networkData: A, created: 1}}}
