# OCI takes user data as base64 in the instance's metadata. The function encodes it, and keeps the other keys.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: oci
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
          apiVersion: compute.oci.upbound.io/v1alpha1
          kind: Instance
          spec:
            forProvider:
              availabilityDomain: 'Uocm:EU-FRANKFURT-1-AD-1'
              compartmentId: ocid1.compartment.oc1..example
              shape: VM.Standard.E2.1
              sourceDetails:
              - {sourceType: image, sourceId: ocid1.image.oc1..example}
              createVnicDetails:
              - subnetId: ocid1.subnet.oc1..example
              metadata: {role: web}
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      allowedNamespaces: [team-a]
