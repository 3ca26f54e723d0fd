# The XR names a ConfigMap instead of a Secret, which suits content that is not confidential.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: hetzner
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
          apiVersion: server.hetzner.m.crossplane.io/v1alpha1
          kind: Server
          spec:
            forProvider:
              name: web
              serverType: cx22
              image: ubuntu-24.04
  - step: userdata
    functionRef: {name: function-userdata}
