# On Proxmox the user data is a snippet, which the VM names by its datastore and file name. The function fills the
# snippet, and creates the VM only once that is uploaded. An edit replaces both. With several XRs, patch the XR's
# name into both file names.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: proxmox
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
      - name: snippet
        base:
          apiVersion: virtualenvironmentfile.proxmoxbpg.m.crossplane.io/v1alpha1
          kind: EnvironmentFile
          spec:
            forProvider:
              nodeName: pve
              datastoreId: local
              contentType: snippets
              sourceRaw: [{fileName: web.yaml}]
      - name: vm
        base:
          apiVersion: virtualenvironmentvm.proxmoxbpg.m.crossplane.io/v1alpha1
          kind: EnvironmentVM
          spec:
            forProvider:
              nodeName: pve
              clone: [{vmId: 9000}]
              initialization: [{userDataFileId: 'local:snippets/web.yaml'}]
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - onChange: Replace
        checks: Strict
