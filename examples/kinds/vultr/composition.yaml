# A Vultr Instance's user data cannot be changed, so an edit only marks the machine.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: vultr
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
          apiVersion: compute.vultr.m.upbound.io/v1alpha1
          kind: Instance
          spec:
            forProvider:
              region: fra
              plan: vc2-1c-1gb
              osId: 2284
  - step: userdata
    functionRef: {name: function-userdata}
