# The Device uses its provider's own userdataRef field. The provider reads that Secret only when it creates
# the Device, while the function also notices later edits. Do not set inline userdata as well: the function
# refuses a Device that has both.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: equinix-secret
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XClusterServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: device
        base:
          apiVersion: server.metal.equinix.com/v1alpha2
          kind: Device
          spec:
            forProvider:
              plan: c3.small.x86
              metro: da
              operatingSystem: ubuntu_24_04
              userdataRef: {kind: Secret, name: boot, namespace: team-a}
  - step: userdata
    functionRef: {name: function-userdata}
