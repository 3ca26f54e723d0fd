# A Linode Instance is cluster-scoped, so a cluster-scoped XR composes it. Its region and its image must both
# support Linode's Metadata service.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: linode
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
      - name: instance
        base:
          apiVersion: instance.linode.upbound.io/v1alpha1
          kind: Instance
          spec:
            forProvider:
              region: de-fra-2
              type: g6-nanode-1
              image: linode/ubuntu24.04
  - step: userdata
    functionRef: {name: function-userdata}
