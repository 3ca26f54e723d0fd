# ORC reads only the key "value". This Secret has "user-data", so the Server gets a copy with the right key.
# While the Secret is missing, no Server is created.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: orc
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
          apiVersion: openstack.k-orc.cloud/v1alpha1
          kind: Server
          spec:
            cloudCredentialsRef: {cloudName: openstack, secretName: clouds}
            resource:
              imageRef: ubuntu
              flavorRef: small
              ports:
              - portRef: web
              userData: {secretRef: boot}
  - step: userdata
    functionRef: {name: function-userdata}
