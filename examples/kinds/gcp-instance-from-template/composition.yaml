# An instance's metadata replaces all of its template's metadata, so repeat here any keys that it still needs.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gcp-instance-from-template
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
          apiVersion: compute.gcp.m.upbound.io/v1beta1
          kind: InstanceFromTemplate
          spec:
            forProvider:
              name: web
              zone: europe-west3-a
              sourceInstanceTemplate: projects/example/global/instanceTemplates/base
              metadata: {enable-oslogin: 'TRUE'}
  - step: userdata
    functionRef: {name: function-userdata}
