# ORC reads user data only from the Secret key "value". This Secret's key is "user-data", so the function
# composes a copy with the right key and points the Server at it. No Server is created while the Secret is
# missing. The Secret "clouds", the Image, the Flavor and the Port must exist already.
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
        # ORC sets no Ready condition, which is what this step would otherwise wait for.
        readinessChecks:
        - type: MatchCondition
          matchCondition: {type: Available, status: "True"}
  - step: userdata
    functionRef: {name: function-userdata}
