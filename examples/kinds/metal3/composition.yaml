# A bare metal host gets user data and network data. It reads them when it is provisioned.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: metal3
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: host
        base:
          apiVersion: metal3.io/v1alpha1
          kind: BareMetalHost
          spec:
            online: true
            bootMACAddress: 00:00:5e:00:53:01
            image:
              url: https://images.example.org/ubuntu-24.04.qcow2
              checksum: https://images.example.org/SHA256SUMS
              checksumType: sha256
        # A BareMetalHost has no Ready condition that says it is provisioned.
        readinessChecks:
        - {type: MatchString, fieldPath: status.provisioning.state, matchString: provisioned}
  - step: userdata
    functionRef: {name: function-userdata}
