# When the Secret changes, the Device is reinstalled on the same hardware, but only after someone approves.
# The script contains ${...}, which this provider's Terraform would try to evaluate, so the function sends it
# as a base64 MIME part.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: equinix-reinstall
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
          apiVersion: metal.equinix.jet.crossplane.io/v1alpha1
          kind: Device
          spec:
            forProvider:
              plan: c3.small.x86
              metro: da
              operatingSystem: ubuntu_24_04
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - onChange: Reinstall
        approval: Manual
