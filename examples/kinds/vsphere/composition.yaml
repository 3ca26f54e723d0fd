# The user data goes to the guestinfo keys in extraConfig, which cloud-init's VMware datasource reads.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: vsphere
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
          apiVersion: virtualmachine.vspherevm.m.stuttgart-things.com/v1alpha1
          kind: VirtualMachine
          spec:
            forProvider:
              name: web
              resourcePoolId: resgroup-1
              guestId: ubuntu64Guest
              clone: [{templateUuid: 00000000-0000-0000-0000-000000000000}]
              disk: [{label: disk0, size: 20}]
              networkInterface: [{networkId: network-1}]
  - step: userdata
    functionRef: {name: function-userdata}
