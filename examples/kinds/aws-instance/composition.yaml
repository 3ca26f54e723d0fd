# When the Secret changes, the new content is written to the running Instance. AWS stops and starts an
# Instance to do that, so the function updates only one of this Composition's machines at a time.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws-instance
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
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: Instance
          spec:
            forProvider:
              region: eu-central-1
              instanceType: t3.small
              ami: ami-0123456789abcdef0
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - onChange: Update
