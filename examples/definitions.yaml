# The XRDs of the examples, for a cluster with Crossplane 2. A field that an XRD lacks is pruned from its XRs.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: xservers.example.org
spec:
  scope: Namespaced
  group: example.org
  names: {kind: XServer, plural: xservers}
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
              userdataSecretRef: &reference
                type: object
                required: [name]
                properties:
                  name: {type: string}
                  namespace: {type: string}
                  key: {type: string}
                  optional: {type: boolean}
                  encoding: {type: string, enum: [Base64]}
                  matchLabels: {type: object, additionalProperties: {type: string}}
              userdataConfigMapRef: *reference
              networkdataSecretRef: *reference
              timezone: {type: string}
              count: {type: integer}
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: xclusterservers.example.org
spec:
  scope: Cluster
  group: example.org
  names: {kind: XClusterServer, plural: xclusterservers}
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
                required: [name, namespace]
                properties:
                  name: {type: string}
                  namespace: {type: string}
                  key: {type: string}
                  optional: {type: boolean}
