# An Exoscale Instance would read new user data at its next boot, so by default an edit only marks it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: exoscale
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
      - name: instance
        base:
          apiVersion: compute.exoscale.m.exoscale.ch/v1alpha1
          kind: Instance
          spec:
            forProvider:
              name: web
              zone: ch-gva-2
              type: standard.small
              templateId: 00000000-0000-0000-0000-000000000000
              diskSize: 10
  - step: userdata
    functionRef: {name: function-userdata}
