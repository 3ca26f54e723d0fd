- name: Replace does not delete a machine that would take an existing disk along
  input: &replace {machines: [{onChange: Replace, settle: 0s}]}
  machines: &ownDisks
    gcp: {is: GCP Instance, spec: {forProvider: {bootDisk: {initializeParams: null, source: os}}}}
    nova: {is: InstanceV2, spec: {forProvider: {blockDevice: [{sourceType: volume, uuid: os, deleteOnTermination: true}]}}}
    scaleway: {is: Scaleway, spec: {forProvider: {rootVolume: [{volumeId: os}]}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then:
      current: Blocked
      says: [bootDisk.autoDelete, blockDevice.deleteOnTermination, rootVolume.deleteOnTermination]
      happened: []

- name: no message advises deleting such a machine
  machines: *ownDisks
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: ReinstallRequired, says: cannot be replaced, saysNot: Delete it}

- name: a disk that is kept still allows Replace
  input: *replace
  machines:
    gcp: {is: GCP Instance, spec: {forProvider: {bootDisk: {initializeParams: null, source: os, autoDelete: false}}}}
    nova: {is: InstanceV2, spec: {forProvider: {blockDevice: [{sourceType: volume, uuid: os}]}}}
    scaleway: {is: Scaleway, spec: {forProvider: {rootVolume: [{volumeId: os, deleteOnTermination: false}]}}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: UpToDate, machines: {gcp: &replaced {runs: B, created: 2}, nova: *replaced, scaleway: *replaced}}

- name: so does a boot disk that the provider made, and then wrote into the live spec
  input: *replace
  machines: {gcp: {is: GCP Instance}}
  steps:
  - put: {Secret boot: A}
  - patch:
      gcp:
        spec: {forProvider: {bootDisk: &made {source: made, autoDelete: true}}}
        status: {atProvider: {bootDisk: *made}}
  - put: {Secret boot: B}
    then: {current: UpToDate, machines: {gcp: *replaced}}

- name: Annotate only marks a machine that would run the new content at its next boot, and Update writes it
  machines: {gcp: {is: GCP Instance}, copy: {is: InstanceFromTemplate}, scaleway: {is: Scaleway}}
  steps:
  - put: {Secret boot: A}
  - put: {Secret boot: B}
    then: {current: ReinstallRequired, machines: {gcp: &held {has: A, marked: true}, copy: *held, scaleway: *held}}
  - input: {machines: [{onChange: Update}]}
    then: {tickets: [], machines: {gcp: &written {has: B, created: 1}, copy: *written, scaleway: *written}}

- name: a machine gets its user data beside a machine of any other kind
  machines: {nova: {is: InstanceV2}, droplet: {is: DigitalOcean}, oci: {is: OCI}}
  steps:
  - put: {Secret boot: A}
    then: {machines: {nova: {runs: A}, droplet: {runs: A}, oci: {runs: A, apiVersion: compute.oci.m.upbound.io/v1alpha1}}}
