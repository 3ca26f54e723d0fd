# A GCP InstanceTemplate cannot be changed, so an edit only marks it as outdated. To roll the edit out, change web-1
# to web-2 in all three places. The new template gets the current content, the group moves its instances to it, and
# the old template is deleted once the group has let go of it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gcp-managed-group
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
      - name: web-1
        base:
          apiVersion: compute.gcp.m.upbound.io/v1beta1
          kind: InstanceTemplate
          spec:
            forProvider:
              name: web-1
              machineType: e2-small
              disk:
              - {boot: true, sourceImage: ubuntu-os-cloud/ubuntu-2404-lts-amd64}
              networkInterface:
              - network: default
      - name: group
        base:
          apiVersion: compute.gcp.m.upbound.io/v1beta1
          kind: InstanceGroupManager
          spec:
            forProvider:
              zone: europe-west3-a
              baseInstanceName: web
              targetSize: 2
              version:
              - instanceTemplate: projects/example/global/instanceTemplates/web-1
              updatePolicy: {type: PROACTIVE, minimalAction: REPLACE, maxSurgeFixed: 1, maxUnavailableFixed: 0}
  - step: userdata
    functionRef: {name: function-userdata}
