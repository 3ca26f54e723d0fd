# An edit makes a new version of the LaunchTemplate. Its number goes through the XR's status to the group, and that
# change starts an instance refresh. With $Latest or $Default alone the group would not change, so only instances
# launched later would get the new content.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws-autoscaling-group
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
              name: web
              imageId: ami-0123456789abcdef0
              instanceType: t3.small
              updateDefaultVersion: true
        patches:
        - type: ToCompositeFieldPath
          fromFieldPath: status.atProvider.latestVersion
          toFieldPath: status.templateVersion
      - name: group
        base:
          apiVersion: autoscaling.aws.m.upbound.io/v1beta1
          kind: AutoscalingGroup
          spec:
            forProvider:
              region: eu-central-1
              availabilityZones: [eu-central-1a]
              minSize: 2
              maxSize: 4
              # The patch below replaces the version as soon as the template exists.
              launchTemplate: {name: web, version: '1'}
              instanceRefresh:
                strategy: Rolling
                preferences: {minHealthyPercentage: 50}
        patches:
        - type: FromCompositeFieldPath
          fromFieldPath: status.templateVersion
          toFieldPath: spec.forProvider.launchTemplate.version
          transforms:
          - {type: convert, convert: {toType: string}}
  - step: userdata
    functionRef: {name: function-userdata}
