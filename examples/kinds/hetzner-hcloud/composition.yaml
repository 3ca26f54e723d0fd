# The Server of provider-hcloud is cluster-scoped, so a cluster-scoped XR composes it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: hetzner-hcloud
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
      - name: server
        base:
          apiVersion: server.hcloud.crossplane.io/v1alpha1
          kind: Server
          spec:
            forProvider:
              name: web
              serverType: cx22
              image: ubuntu-24.04
  - step: userdata
    functionRef: {name: function-userdata}
