# Windows has no cloud-init, so the content is Opaque. Azure saves it as C:\AzureData\CustomData.bin and does not run
# it. The extension copies it to a .ps1 file and runs that.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: azure-windows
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
          kind: WindowsVirtualMachine
          metadata:
            annotations: {crossplane.io/external-name: web}
          spec:
            forProvider:
              location: West Europe
              resourceGroupName: web
              size: Standard_B2s
              computerName: web
              adminUsername: azureuser
              adminPasswordSecretRef: {name: admin, key: password}
              networkInterfaceIds:
              - /subscriptions/0/resourceGroups/web/providers/Microsoft.Network/networkInterfaces/web
              sourceImageReference:
                {publisher: MicrosoftWindowsServer, offer: WindowsServer, sku: 2022-datacenter-g2, version: latest}
              osDisk: {caching: ReadWrite, storageAccountType: Standard_LRS}
      - name: run-script
        base:
          apiVersion: compute.azure.m.upbound.io/v1beta1
          kind: VirtualMachineExtension
          spec:
            forProvider:
              publisher: Microsoft.Compute
              type: CustomScriptExtension
              typeHandlerVersion: '1.10'
              settings: |
                {"commandToExecute": "copy C:\\AzureData\\CustomData.bin C:\\AzureData\\boot.ps1 && powershell -ExecutionPolicy Bypass -File C:\\AzureData\\boot.ps1"}
              virtualMachineId: /subscriptions/0/resourceGroups/web/providers/Microsoft.Compute/virtualMachines/web
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - format: Opaque
