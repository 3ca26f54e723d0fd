# The content goes in the user-data key of the Instance's metadata. The other keys are left as they are.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gcp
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
          apiVersion: compute.gcp.m.upbound.io/v1beta1
          kind: Instance
          spec:
            forProvider:
              zone: europe-west3-a
              machineType: e2-small
              bootDisk:
                initializeParams: {image: ubuntu-os-cloud/ubuntu-2404-lts-amd64}
              networkInterface:
              - network: default
              metadata: {enable-oslogin: "TRUE"}
  - step: userdata
    functionRef: {name: function-userdata}
