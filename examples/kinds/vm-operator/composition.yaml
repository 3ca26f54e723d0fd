# A Secret and a ConfigMap have the same name. The VirtualMachine refers to the ConfigMap, so it gets the
# ConfigMap's content.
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
        # VM Operator sets a Ready condition only on a machine that has a readinessProbe.
        readinessChecks:
        - {type: MatchString, fieldPath: status.powerState, matchString: poweredOn}
  - step: userdata
    functionRef: {name: function-userdata}
