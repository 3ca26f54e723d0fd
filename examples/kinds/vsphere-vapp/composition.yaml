# A template that was imported from an OVA may read only its vApp properties. The empty key user-data sends the
# content there. This provider's kind is cluster-scoped, so a cluster-scoped XR composes it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: vsphere-vapp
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
      - name: vm
        base:
          apiVersion: virtualmachine.crossplane.io/v1alpha1
          kind: VSphereVirtualMachine
          spec:
            forProvider:
              name: web
              resourcePoolId: resgroup-1
              guestId: ubuntu64Guest
              clone: [{templateUuid: 00000000-0000-0000-0000-000000000000}]
              disk: [{label: disk0, size: 20}]
              networkInterface: [{networkId: network-1}]
              cdrom: [{clientDevice: true}]
              vapp: [{properties: {user-data: ''}}]
  - step: userdata
    functionRef: {name: function-userdata}
