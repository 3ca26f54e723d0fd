# The XRD of the crossplane-1 example. It offers a claim, whose namespace is the default for its references.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xlegacyservers.example.org
spec:
  group: example.org
  names: {kind: XLegacyServer, plural: xlegacyservers}
  claimNames: {kind: LegacyServer, plural: legacyservers}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              userdataSecretRef:
                type: object
                required: [name, matchLabels]
                properties:
                  name: {type: string}
                  namespace: {type: string}
                  key: {type: string}
                  optional: {type: boolean}
                  matchLabels: {type: object, additionalProperties: {type: string}}
