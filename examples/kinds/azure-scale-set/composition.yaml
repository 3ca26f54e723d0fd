# The provider reimages a scale set's instances when its custom data changes. So an edit is written only under Update,
# and here only once it is approved.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: azure-scale-set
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
      - name: scale-set
        base:
          apiVersion: compute.azure.m.upbound.io/v1beta1
          kind: LinuxVirtualMachineScaleSet
          spec:
            forProvider:
              location: West Europe
              resourceGroupName: web
              sku: Standard_B1s
              instances: 2
              adminUsername: azureuser
              disablePasswordAuthentication: false
              adminPasswordSecretRef: {name: admin, key: password}
              sourceImageReference: {publisher: Canonical, offer: ubuntu-24_04-lts, sku: server, version: latest}
              osDisk: {caching: ReadWrite, storageAccountType: Standard_LRS}
              networkInterface:
              - name: main
                primary: true
                ipConfiguration:
                - name: main
                  primary: true
                  subnetId: /subscriptions/0/resourceGroups/web/providers/Microsoft.Network/virtualNetworks/web/subnets/web
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - onChange: Update
        approval: Manual
