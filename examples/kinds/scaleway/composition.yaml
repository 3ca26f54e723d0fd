# Scaleway stores an edit without touching the server, which is marked until it is reinstalled.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: scaleway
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
      - name: server
        base:
          apiVersion: instance.scaleway.m.upbound.io/v1alpha1
          kind: Server
          spec:
            forProvider:
              zone: fr-par-1
              type: DEV1-S
              image: ubuntu_noble
  - step: userdata
    functionRef: {name: function-userdata}
