# The platform's baseline goes on every machine, followed by the tenant's own part if there is one. Their
# lists are appended, so both users exist.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: baseline-and-tenant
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
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          spec:
            forProvider:
              name: web
              flavorName: m1.small
              imageName: ubuntu-24.04
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - userData:
        - configMapRef: {namespace: platform, name: baseline}
        - declared: {optional: true}
