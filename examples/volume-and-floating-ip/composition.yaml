# A server with a data volume and a floating IP, composed by a Go template. An edit to the Secret replaces the server,
# and it keeps both its data and its address:
#
# - The volume stays. Its attachment names the old server, so the function makes the attachment again.
# - The floating IP is bound to a port, and the port outlives the server.
#
# Put the ID of your network and the name of your floating IP pool in place of those below.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: volume-and-floating-ip
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- define "annotations" }}
              gotemplating.fn.crossplane.io/composition-resource-name: {{ first . }}
              gotemplating.fn.crossplane.io/ready: {{ (getResourceCondition "Ready" (dig "resources" (first .) dict (last .))).Status | quote }}
          {{- end }}
          ---
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          metadata:
            annotations: {{ template "annotations" (list "server" .observed) }}
          spec:
            forProvider:
              name: {{ .observed.composite.resource.metadata.name }}
              flavorName: m1.small
              imageName: ubuntu-24.04
              network:
              - portSelector: {matchControllerRef: true}
          ---
          apiVersion: blockstorage.openstack.m.crossplane.io/v1alpha1
          kind: VolumeV3
          metadata:
            annotations: {{ template "annotations" (list "volume" .observed) }}
          spec:
            forProvider: {size: 20}
          ---
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: VolumeAttachV2
          metadata:
            annotations: {{ template "annotations" (list "attachment" .observed) }}
          spec:
            forProvider:
              instanceIdSelector: {matchControllerRef: true}
              volumeIdSelector: {matchControllerRef: true}
          ---
          apiVersion: networking.openstack.m.crossplane.io/v1alpha1
          kind: PortV2
          metadata:
            annotations: {{ template "annotations" (list "port" .observed) }}
          spec:
            forProvider: {networkId: 00000000-0000-0000-0000-000000000000}
          ---
          apiVersion: networking.openstack.m.crossplane.io/v1alpha1
          kind: FloatingipV2
          metadata:
            annotations: {{ template "annotations" (list "floating-ip" .observed) }}
          spec:
            forProvider:
              pool: public
              {{- with dig "resources" "port" "resource" "status" "atProvider" "id" "" .observed }}
              portId: {{ . }}
              {{- end }}
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - onChange: Replace
