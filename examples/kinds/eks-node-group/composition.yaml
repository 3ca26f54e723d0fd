# EKS merges a LaunchTemplate's user data with its own, so it takes only an uncompressed MIME message. An edit makes a
# new version of the template. Its number goes through the XR's status to the node group, and EKS then drains and
# replaces the nodes.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: eks-node-group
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
      - name: template
        base:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: LaunchTemplate
          spec:
            forProvider:
              region: eu-central-1
              name: nodes
              instanceType: m6i.large
              updateDefaultVersion: true
        patches:
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.latestVersion
          toFieldPath: status.templateVersion
      - name: nodes
        base:
          apiVersion: eks.aws.m.upbound.io/v1beta1
          kind: NodeGroup
          spec:
            forProvider:
              region: eu-central-1
              clusterName: production
              nodeRoleArn: arn:aws:iam::123456789012:role/nodes
              subnetIds: [subnet-0123456789abcdef0]
              scalingConfig: {minSize: 2, desiredSize: 2, maxSize: 4}
              # The patch below replaces the version as soon as the template exists.
              launchTemplate: {name: nodes, version: '1'}
        patches:
        - type: FromCompositeFieldPath
          fromFieldPath: status.templateVersion
          toFieldPath: spec.forProvider.launchTemplate.version
          transforms:
          - {type: convert, convert: {toType: string}}
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - format: Multipart
        compression: Never
