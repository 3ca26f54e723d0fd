# Azure's provider reads custom data from a Secret whose value is base64 text. You write an ordinary Secret,
# and the function composes the encoded one from it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: azure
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
          apiVersion: compute.azure.m.upbound.io/v1beta1
          kind: LinuxVirtualMachine
          spec:
            forProvider:
              location: West Europe
              resourceGroupName: web
              size: Standard_B1s
              osDisk: {caching: ReadWrite, storageAccountType: Standard_LRS}
  - step: userdata
    functionRef: {name: function-userdata}
