# The Instance of crossplane-contrib/provider-aws is cluster-scoped, so a cluster-scoped XR composes it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws-instance-provider-aws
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
          apiVersion: ec2.aws.crossplane.io/v1alpha1
          kind: Instance
          spec:
            forProvider:
              region: eu-central-1
              imageId: ami-0123456789abcdef0
              instanceType: t3.small
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      allowedNamespaces: [team-a]
