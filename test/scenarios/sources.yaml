- name: the key is the only one, else the only usual one, else an error that lists them
  machines: {server: {is: native}}
  steps:
  - put: {Secret boot: {anything: A}}
    then: {machines: {server: {has: A}}}
  - put: {Secret boot: {anything: A, cloud-init: B}}
    then: {machines: {server: {has: B}}}
  - put: {Secret boot: {value: A, cloud-init: C}}
    then: {ready: KeyNotFound, says: 'the keys cloud-init, value', machines: {server: {has: B}}}
  - xr: {spec: {userdataSecretRef: {key: value}}}
    then: {machines: {server: {has: A}}}
  - xr: {spec: {userdataSecretRef: {key: other}}}
    then: {ready: KeyNotFound, says: has no key other, machines: {server: {has: A}}}

- name: an empty value counts as missing
  steps:
  - put: {Secret boot: ''}
    then: {ready: KeyNotFound, says: is empty, machines: {server: absent}}

- name: keys that JavaScript objects have are ordinary
  xr: {spec: {userdataSecretRef: {name: boot, key: constructor}}}
  steps:
  - put: {Secret boot: A}
    then: {ready: KeyNotFound, machines: {server: absent}}
  - put: {Secret boot: {constructor: B}}
    then: {machines: {server: {runs: B}}}

- name: binaryData is read
  xr: {spec: {userdataConfigMapRef: {name: boot}}}
  steps:
  - put: {ConfigMap boot: {$fields: {binaryData: {userdata: IyEvYmluL3NoCg==}}}}
    then: {machines: {server: {runs: "#!/bin/sh\n"}}}

- name: an optional source that is missing gives a machine with no user data, and says so
  xr: {spec: {userdataSecretRef: {name: boot, optional: true}}}
  steps:
  - then: {ready: Available, says: that optional part is left out, machines: {server: {runs: '', stamped: true}}}
  - put: {Secret boot: A}
    then: {current: ReinstallRequired, machines: {server: {has: null, marked: true}}}

- name: optional does not excuse bad content
  xr: {spec: {userdataSecretRef: {name: boot, optional: true}}}
  steps:
  - put: {Secret boot: "hostname: canary\n"}
    then: {ready: InvalidContent, machines: {server: absent}}

- name: another namespace is refused and never asked for, until the author opens it
  xr: {spec: {userdataSecretRef: {name: boot, namespace: team-b, optional: true}}}
  steps:
  - put: {Secret team-b/boot: B, Secret boot: A}
    then: {ready: NamespaceNotAllowed, says: add team-b to allowedNamespaces, asks: [], machines: {server: absent}}
  - input: {allowedNamespaces: [team-c]}
    then: {ready: NamespaceNotAllowed, asks: []}
  - input: {allowedNamespaces: [team-b]}
    then: {asks: [Secret team-b/boot], machines: {server: {runs: B}}}
  - input: {allowedNamespaces: ['*']}
    then: {ready: Available}

- name: a machine's own reference is guarded like the XR's
  scope: Claimed
  xr: {}
  machines: {device: {is: jet, spec: {forProvider: {userDataSecretRef: {name: boot, namespace: team-b, key: userdata}}}}}
  steps:
  - put: {Secret team-b/boot: B}
    then: {ready: NamespaceNotAllowed, asks: [], machines: {device: absent}}

- name: a wrapped machine's namespace opens nothing
  xr: {}
  machines: {server: {is: ORC, wrapped: true, spec: {resource: {userData: {secretRef: boot}}}}}
  steps:
  - put: {Secret machines/boot: B, Secret boot: A}
    then: {asks: [Secret team-a/boot], machines: {server: {runs: A}}}

- name: a claim's namespace is its XR's home
  scope: Claimed
  steps:
  - put: {Secret boot: A}
    then: {machines: {server: {runs: A}}}
  - xr: {spec: {userdataSecretRef: {namespace: team-b}}}
    then: {ready: NamespaceNotAllowed, asks: [], machines: {server: {has: A}}}

- name: a nested XR's home is its claim's namespace
  scope: Cluster
  xr:
    metadata: {labels: {crossplane.io/claim-namespace: team-a}}
    spec: {userdataSecretRef: {name: boot, namespace: team-b}}
  steps:
  - then: {ready: NamespaceNotAllowed, asks: []}

- name: an XR with no home names any namespace unless a list is given, and must name one
  scope: Cluster
  steps:
  - put: {Secret team-b/boot: B}
    then: {ready: InvalidSource, says: needs a namespace, asks: []}
  - xr: {spec: {userdataSecretRef: {namespace: team-b}}}
    then: {machines: {server: {runs: B}}}
  - input: {allowedNamespaces: []}
    then: {ready: NamespaceNotAllowed, asks: []}

- name: a service account token is never a source
  steps:
  - put: {Secret boot: {userdata: A, $fields: {type: kubernetes.io/service-account-token}}}
    then: {ready: InvalidSource, says: service account token, machines: {server: absent}}

- name: sourceLabels binds an XR's Secret
  input: {sourceLabels: {userdata: 'true'}}
  steps:
  - put: {Secret boot: A}
    then: {ready: InvalidSource, says: userdata=true, machines: {server: absent}}
  - put: {Secret boot: {userdata: A, $labels: {userdata: 'true'}}}
    then: {machines: {server: {runs: A}}}

- name: the input's references are trusted, and lend no trust to the XR's
  input:
    sourceLabels: {userdata: 'true'}
    machines:
    - {match: {names: [first]}, userData: [{secretRef: {namespace: platform, name: boot}}]}
    - {}
  xr: {spec: {userdataSecretRef: {namespace: platform, name: boot}}}
  machines: {first: {is: InstanceV2}, second: {is: InstanceV2}}
  steps:
  - put: {Secret platform/boot: A}
    then: {ready: NamespaceNotAllowed, machines: {first: {runs: A}, second: absent}}

- name: the step's credentials are a source
  xr: {}
  input: {machines: [{userData: [{credentialsRef: {name: boot, key: script}}]}]}
  credentials: {boot: {script: A}}
  steps:
  - then: {asks: [], machines: {server: {runs: A}}}
  - input: {machines: [{userData: [{credentialsRef: {name: other}}]}]}
    then: {ready: SourceNotFound, says: credentials other, machines: {server: {has: A}}}

- name: every source is asked for once, past any that fail
  input:
    machines:
    - userData: [{secretRef: {name: z}}, {secretRef: {name: a, key: one}}, {secretRef: {name: a, key: two}}, {declared: {}}, {template: true, inline: "#!/bin/sh\n((values.token))"}]
      values: {token: {configMapRef: {name: a}}}
  steps:
  - then: {asks: [ConfigMap team-a/a, Secret team-a/a, Secret team-a/boot, Secret team-a/z]}

- name: values come from the desired machine, the XR and defaults
  xr: {spec: {size: 3}}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\necho ((machine.name)) ((values.host)) ((values.size)) ((values.zone)) ((values.none))."}]
      values:
        host: {fromResourceFieldPath: metadata.labels.host}
        size: {fromCompositeFieldPath: spec.size}
        zone: {fromCompositeFieldPath: spec.zone, default: a}
        none: {secretRef: {name: missing, optional: true}}
  machines:
    one: {is: InstanceV2, metadata: {labels: {host: h1}}}
    two: {is: InstanceV2, metadata: {labels: {host: h2}}}
    three: {is: InstanceV2}
  steps:
  - then:
      ready: SourceNotFound
      says: "three: the machine's metadata.labels.host is not set"
      machines: {one: {runs: "#!/bin/sh\necho one h1 3 a ."}, two: {runs: "#!/bin/sh\necho two h2 3 a ."}, three: absent}
  - patch: {one: {metadata: {labels: {host: edited}}}}
    then: {machines: {one: {marked: false}}}

- name: what cloud-init would only dislike is a warning, told once
  steps:
  - put: {Secret boot: "#cloud-config\nruncmds: [ls]\n"}
    then: {ready: Available, says: runcmd, events: [Warning Available], machines: {server: {created: 1}}}
  - seconds: 60
    then: {events: []}
