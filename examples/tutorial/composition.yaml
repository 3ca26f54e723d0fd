# The Composition of docs/tutorial.md: two servers that are replaced one at a time, once an edit is approved.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: tutorial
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
      - name: web-0
        base:
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          spec:
            forProvider: {name: web-0, flavorName: m1.small, imageName: ubuntu-24.04}
      - name: web-1
        base:
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          spec:
            forProvider: {name: web-1, flavorName: m1.small, imageName: ubuntu-24.04}
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      statusFieldPath: status.userData
      machines:
      - onChange: Replace
        approval: Manual
        checks: Strict
        settle: 5s
        hooks:
          verify:
            manifest: {apiVersion: v1, kind: ConfigMap}
