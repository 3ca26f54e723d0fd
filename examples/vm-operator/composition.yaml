# A Secret and a ConfigMap share a name. The machine names the ConfigMap, and gets what the ConfigMap holds.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: vm-operator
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
      - name: vm
        base:
          apiVersion: vmoperator.vmware.com/v1alpha1
          kind: VirtualMachine
          spec:
            className: best-effort-small
            imageName: ubuntu-24.04
            powerState: poweredOn
            vmMetadata: {configMapName: boot, transport: CloudInit}
  - step: userdata
    functionRef: {name: function-userdata}
