# Generated from src/input by `npm run generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: inputs.userdata.fn.crossplane.io
spec:
  group: userdata.fn.crossplane.io
  names:
    kind: Input
    listKind: InputList
    plural: inputs
    singular: input
    categories:
      - crossplane
  scope: Namespaced
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: The input of a pipeline step that calls function-userdata. It is not applied by itself.
          type: object
          properties:
            apiVersion:
              description: The version of this input.
              type: string
              enum:
                - userdata.fn.crossplane.io/v1beta1
            kind:
              description: The kind of this input.
              type: string
              enum:
                - Input
            metadata:
              type: object
            allowedNamespaces:
              description: Namespaces besides its own that an XR or machine may name. "*" opens all.
              type: array
              items:
                type: string
                maxLength: 63
                pattern: ^(\*|[a-z0-9]([-a-z0-9]*[a-z0-9])?)$
            sourceLabels:
              description: Labels that a Secret must carry when an XR or machine names it.
              type: object
              additionalProperties:
                type: string
                maxLength: 63
                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
            secretNamespace:
              default: crossplane-system
              description: Where a cluster-scoped machine's Secret and a cluster-scoped XR's tickets and hooks go.
              type: string
              maxLength: 63
              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
            ttl:
              description: How soon Crossplane calls again to notice a changed source.
              default: 60s
              type: string
              maxLength: 63
              pattern: ^(0|(([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)$
            statusFieldPath:
              description: Where in the XR to write a summary of its machines. The XRD must declare the field.
              type: string
            waves:
              description: The order in which XRs get an edit. An XR is in the first that matches it, or else goes last.
              minItems: 1
              maxItems: 16
              type: array
              items:
                type: object
                required:
                  - name
                title: Wave
                properties:
                  name:
                    type: string
                    maxLength: 63
                    pattern: ^[-._a-zA-Z0-9]+$
                    description: Names the wave in messages.
                  namespaces:
                    description: Matches the XRs whose own namespace, or whose claim's, is one of these.
                    minItems: 1
                    type: array
                    items:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  matchLabels:
                    description: Also matches the XRs that carry these labels. With neither field, the wave matches every XR.
                    type: object
                    additionalProperties:
                      type: string
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                  bake:
                    description: How long its XRs must have run a change before the next wave gets it.
                    default: 0s
                    type: string
                    maxLength: 63
                    pattern: ^(0|(([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)$
            machines:
              description: The first match wins. When given, only machines that match get user data.
              type: array
              items:
                type: object
                title: Entry
                properties:
                  name:
                    description: Lets other entries name this one in after.
                    type: string
                    maxLength: 63
                    pattern: ^[-._a-zA-Z0-9]+$
                  match:
                    description: "A machine must match every field that is given, and any one item of a list. Default: every machine."
                    type: object
                    properties:
                      names:
                        description: Composition resource names, in which * stands for any text.
                        minItems: 1
                        type: array
                        items:
                          type: string
                          minLength: 1
                      kinds:
                        description: Kind or Kind.group. An Object matches as the kind that it wraps.
                        minItems: 1
                        type: array
                        items:
                          type: string
                          minLength: 1
                      labels:
                        description: Labels that the desired machine carries.
                        type: object
                        additionalProperties:
                          type: string
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                  userData:
                    description: "The parts of the user data, in order. Default: what is declared."
                    type: array
                    items:
                      type: object
                      title: Part
                      oneOf:
                        - required:
                            - secretRef
                        - required:
                            - configMapRef
                        - required:
                            - credentialsRef
                        - required:
                            - inline
                        - required:
                            - declared
                      properties:
                        name:
                          description: "Names the part in messages and approvals. Default: the source's own name."
                          type: string
                          maxLength: 63
                          pattern: ^[-._a-zA-Z0-9]+$
                        secretRef:
                          description: A key of a Secret.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        configMapRef:
                          description: A key of a ConfigMap.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        credentialsRef:
                          description: A key of the pipeline step's credentials.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              minLength: 1
                              description: The name of one of the pipeline step's credentials.
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        inline:
                          description: The content itself.
                          type: string
                          minLength: 1
                        declared:
                          description: What the machine declares or, if it declares nothing, what the XR declares.
                          type: object
                          properties:
                            optional:
                              description: Leave this out when nothing is declared.
                              type: boolean
                            fieldPath:
                              description: "Where to read the XR's fields. Default: spec and spec.parameters."
                              type: string
                        file:
                          description: Write the source to a file on the machine, byte for byte.
                          type: object
                          required:
                            - path
                          properties:
                            path:
                              type: string
                              maxLength: 4095
                              pattern: ^\/
                              description: The absolute path on the machine. It may hold placeholders.
                            permissions:
                              default: "0644"
                              description: The mode, in octal and in quotes.
                              type: string
                              pattern: ^0?[0-7]{3}$
                            owner:
                              default: root:root
                              description: The name of a user, or user:group. It may hold placeholders.
                              type: string
                              minLength: 1
                              maxLength: 255
                        template:
                          default: false
                          description: Replace ((values.NAME)) and ((machine.name)).
                          type: boolean
                        ignoreChanges:
                          default: false
                          description: Leave this out of the hash, so that a change to it marks no machine.
                          type: boolean
                  customData:
                    description: "Custom data, as one part. Default: what is declared."
                    maxItems: 1
                    type: array
                    items:
                      type: object
                      title: Part
                      oneOf:
                        - required:
                            - secretRef
                        - required:
                            - configMapRef
                        - required:
                            - credentialsRef
                        - required:
                            - inline
                        - required:
                            - declared
                      properties:
                        name:
                          description: "Names the part in messages and approvals. Default: the source's own name."
                          type: string
                          maxLength: 63
                          pattern: ^[-._a-zA-Z0-9]+$
                        secretRef:
                          description: A key of a Secret.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        configMapRef:
                          description: A key of a ConfigMap.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        credentialsRef:
                          description: A key of the pipeline step's credentials.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              minLength: 1
                              description: The name of one of the pipeline step's credentials.
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        inline:
                          description: The content itself.
                          type: string
                          minLength: 1
                        declared:
                          description: What the machine declares or, if it declares nothing, what the XR declares.
                          type: object
                          properties:
                            optional:
                              description: Leave this out when nothing is declared.
                              type: boolean
                            fieldPath:
                              description: "Where to read the XR's fields. Default: spec and spec.parameters."
                              type: string
                        template:
                          default: false
                          description: Replace ((values.NAME)) and ((machine.name)).
                          type: boolean
                        ignoreChanges:
                          default: false
                          description: Leave this out of the hash, so that a change to it marks no machine.
                          type: boolean
                  networkData:
                    description: "Network data, as one part. Default: what is declared."
                    maxItems: 1
                    type: array
                    items:
                      type: object
                      title: Part
                      oneOf:
                        - required:
                            - secretRef
                        - required:
                            - configMapRef
                        - required:
                            - credentialsRef
                        - required:
                            - inline
                        - required:
                            - declared
                      properties:
                        name:
                          description: "Names the part in messages and approvals. Default: the source's own name."
                          type: string
                          maxLength: 63
                          pattern: ^[-._a-zA-Z0-9]+$
                        secretRef:
                          description: A key of a Secret.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        configMapRef:
                          description: A key of a ConfigMap.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        credentialsRef:
                          description: A key of the pipeline step's credentials.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              minLength: 1
                              description: The name of one of the pipeline step's credentials.
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        inline:
                          description: The content itself.
                          type: string
                          minLength: 1
                        declared:
                          description: What the machine declares or, if it declares nothing, what the XR declares.
                          type: object
                          properties:
                            optional:
                              description: Leave this out when nothing is declared.
                              type: boolean
                            fieldPath:
                              description: "Where to read the XR's fields. Default: spec and spec.parameters."
                              type: string
                        template:
                          default: false
                          description: Replace ((values.NAME)) and ((machine.name)).
                          type: boolean
                        ignoreChanges:
                          default: false
                          description: Leave this out of the hash, so that a change to it marks no machine.
                          type: boolean
                  values:
                    description: Values for templates, by name.
                    type: object
                    additionalProperties:
                      type: object
                      title: Value
                      oneOf:
                        - required:
                            - secretRef
                        - required:
                            - configMapRef
                        - required:
                            - fromResourceFieldPath
                        - required:
                            - fromCompositeFieldPath
                        - required:
                            - fromMachine
                        - required:
                            - value
                      properties:
                        secretRef:
                          description: A key of a Secret.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        configMapRef:
                          description: A key of a ConfigMap.
                          type: object
                          required:
                            - name
                          title: Reference
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*|[-.a-z0-9]*(\(\((machine\.name|values\.[-A-Za-z0-9_]+)\)\)[-.a-z0-9]*)+)$
                              description: The name of the object. In the input it may hold ((machine.name)) and ((values.NAME)).
                            namespace:
                              description: "Default: the namespace of the XR or its claim, else the machine's."
                              type: string
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            matchLabels:
                              description: Labels that the object carries. Crossplane 1.x can fetch it only by these.
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            key:
                              description: "The key to read. Default: the object's only key, or its only key with a usual name."
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                            optional:
                              description: Leave this out when the object or key is missing.
                              type: boolean
                            encoding:
                              description: Remove one layer of base64 from the value.
                              type: string
                              enum:
                                - Base64
                        fromResourceFieldPath:
                          description: A field of the desired machine.
                          type: string
                        fromCompositeFieldPath:
                          description: A field of the XR.
                          type: string
                        fromMachine:
                          description: A field of another machine of the XR, as it is observed.
                          type: object
                          required:
                            - name
                            - fieldPath
                          properties:
                            name:
                              type: string
                              minLength: 1
                              description: The composition resource name of the other machine.
                            fieldPath:
                              description: The field to read. It may not hold user data.
                              type: string
                        value:
                          description: The value itself.
                          x-kubernetes-preserve-unknown-fields: true
                        default:
                          description: The value to use when the source is missing.
                          x-kubernetes-preserve-unknown-fields: true
                        ignoreChanges:
                          default: false
                          description: Leave this out of the hash, so that a change to it marks no machine.
                          type: boolean
                  format:
                    default: Auto
                    description: Auto checks the content. Multipart also wraps a single part. Opaque delivers exact bytes.
                    type: string
                    enum:
                      - Auto
                      - Multipart
                      - Opaque
                  compression:
                    default: Auto
                    description: Auto gzips content that does not fit otherwise.
                    type: string
                    enum:
                      - Auto
                      - Never
                  checks:
                    default: Default
                    description: Strict makes every warning about the content an error.
                    type: string
                    enum:
                      - Default
                      - Strict
                  onChange:
                    default: Annotate
                    description: What happens to a live machine when its content changes.
                    type: string
                    enum:
                      - Annotate
                      - Update
                      - Reinstall
                      - Replace
                      - Ignore
                  strategy:
                    default: DeleteFirst
                    description: With CreateFirst, Replace deletes a machine only once its successor is ready and verified.
                    type: string
                    enum:
                      - DeleteFirst
                      - CreateFirst
                  approval:
                    default: Automatic
                    description: With Manual, no live machine or template is written to or replaced without a token.
                    type: string
                    enum:
                      - Automatic
                      - Manual
                  approve:
                    description: Tokens that count as given, as if they were in the XR's approve annotation.
                    type: array
                    items:
                      type: string
                      pattern: ^[0-9a-f]{16}$
                  maxUnavailable:
                    default: 1
                    description: How many machines may have a turn at once.
                    type: integer
                    minimum: 1
                    maximum: 2147483647
                  budget:
                    default: Fleet
                    description: "Where turns are counted: across all XRs of the Composition, or within one XR."
                    type: string
                    enum:
                      - Fleet
                      - Composite
                  settle:
                    description: How long a changed machine must stay ready before the next one's turn.
                    default: 5m
                    type: string
                    maxLength: 63
                    pattern: ^(0|(([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)$
                  window:
                    description: "When a turn may begin. Default: always."
                    type: object
                    required:
                      - schedule
                      - duration
                    properties:
                      schedule:
                        type: string
                        description: When the window opens, as five cron fields.
                      duration:
                        description: How long it stays open.
                        type: string
                        maxLength: 63
                        pattern: ^(0|(([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)$
                      timeZone:
                        default: UTC
                        description: The IANA time zone of the schedule.
                        type: string
                  after:
                    description: Names of other entries, whose machines in the same XR have their turns before this entry's.
                    minItems: 1
                    type: array
                    items:
                      type: string
                      minLength: 1
                  hooks:
                    description: Resources, usually Jobs, that run during each turn.
                    type: object
                    properties:
                      drain:
                        description: Must succeed before a machine is deleted or rewritten.
                        type: object
                        required:
                          - manifest
                        title: Hook
                        properties:
                          manifest:
                            type: object
                            required:
                              - apiVersion
                              - kind
                            description: Any Kubernetes resource. Its strings may use ((machine.name)) and ((observed.FIELD.PATH)).
                            properties:
                              apiVersion:
                                type: string
                                minLength: 1
                                description: The API version of the resource.
                              kind:
                                type: string
                                minLength: 1
                                description: The kind of the resource.
                              metadata:
                                description: The function chooses the name.
                                type: object
                                properties:
                                  namespace:
                                    description: "For a cluster-scoped XR only. Default: secretNamespace."
                                    type: string
                                  labels:
                                    description: Labels besides those that the function sets.
                                    type: object
                                    additionalProperties:
                                      type: string
                                  annotations:
                                    description: Annotations besides those that the function sets.
                                    type: object
                                    additionalProperties:
                                      type: string
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                          condition:
                            description: "The condition that is true once it has succeeded. Default: Complete, or a Pod's phase."
                            type: string
                            minLength: 1
                          result:
                            description: "Instead of condition: a field that says how it has ended."
                            type: object
                            required:
                              - fieldPath
                              - succeeded
                            properties:
                              fieldPath:
                                description: The field of the hook's resource that says how its work has ended.
                                type: string
                              succeeded:
                                minItems: 1
                                type: array
                                description: The values that mean success.
                                items:
                                  x-kubernetes-preserve-unknown-fields: true
                              failed:
                                description: The values that mean failure.
                                minItems: 1
                                type: array
                                items:
                                  x-kubernetes-preserve-unknown-fields: true
                      verify:
                        description: Must succeed after the changed machine is ready, before it settles.
                        type: object
                        title: Verify hook
                        properties:
                          manifest:
                            description: As for any hook.
                            type: object
                            required:
                              - apiVersion
                              - kind
                            properties:
                              apiVersion:
                                type: string
                                minLength: 1
                                description: The API version of the resource.
                              kind:
                                type: string
                                minLength: 1
                                description: The kind of the resource.
                              metadata:
                                description: The function chooses the name.
                                type: object
                                properties:
                                  namespace:
                                    description: "For a cluster-scoped XR only. Default: secretNamespace."
                                    type: string
                                  labels:
                                    description: Labels besides those that the function sets.
                                    type: object
                                    additionalProperties:
                                      type: string
                                  annotations:
                                    description: Annotations besides those that the function sets.
                                    type: object
                                    additionalProperties:
                                      type: string
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                          condition:
                            description: "The condition that is true once it has succeeded. Default: Complete, or a Pod's phase."
                            type: string
                            minLength: 1
                          result:
                            description: "Instead of condition: a field that says how it has ended."
                            type: object
                            required:
                              - fieldPath
                              - succeeded
                            properties:
                              fieldPath:
                                description: The field of the hook's resource that says how its work has ended.
                                type: string
                              succeeded:
                                minItems: 1
                                type: array
                                description: The values that mean success.
                                items:
                                  x-kubernetes-preserve-unknown-fields: true
                              failed:
                                description: The values that mean failure.
                                minItems: 1
                                type: array
                                items:
                                  x-kubernetes-preserve-unknown-fields: true
                          cloudInit:
                            description: "Instead of manifest: a Job that asks the guest how cloud-init ended."
                            type: object
                            required:
                              - user
                              - keySecretName
                              - image
                            title: cloud-init check
                            properties:
                              user:
                                type: string
                                pattern: ^\w[\w.@-]{0,63}$
                                description: The user to log in as.
                              keySecretName:
                                type: string
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                description: A kubernetes.io/ssh-auth Secret in the hook's namespace.
                              image:
                                type: string
                                pattern: ^[\w.:/@-]+$
                                description: An image that has sh, sleep and ssh.
                              address:
                                description: "The machine's field that holds its address. Default: the kind's usual one."
                                type: string
                              timeout:
                                description: How long the guest may take to answer and to finish.
                                default: 20m
                                type: string
                                maxLength: 63
                                pattern: ^(0|(([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)$
                              degraded:
                                default: Pass
                                description: What it means when cloud-init ends with recoverable errors, as it does on many healthy images.
                                type: string
                                enum:
                                  - Pass
                                  - Fail
                          onCreate:
                            description: "Also verifies a machine that is created outside a turn. Default: true for cloudInit, else false."
                            type: boolean
                  replaceWith:
                    description: Composition resource names of resources to make again with the machine, besides its attachments. They may use * and ((machine.name)).
                    minItems: 1
                    type: array
                    items:
                      type: string
                      minLength: 1
                  deadline:
                    description: How long one step of a turn may take before UserDataStalled reports it.
                    default: 1h
                    type: string
                    maxLength: 63
                    pattern: ^(0|(([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|ms|s|m|h))+)$
            kinds:
              description: Machine kinds of your own.
              type: array
              items:
                type: object
                required:
                  - group
                  - kind
                  - fieldPath
                title: Custom kind
                properties:
                  group:
                    type: string
                    description: The API group. A `.m.` group needs an entry of its own.
                  kind:
                    type: string
                    minLength: 1
                    description: The kind.
                  fieldPath:
                    description: The field that takes the user data, or the reference to its Secret.
                    type: string
                  delivery:
                    default: Inline
                    description: "What that field holds: the content, a Secret's name, namespace and key, or only its name."
                    type: string
                    enum:
                      - Inline
                      - SecretKeyRef
                      - SecretName
                  secretKey:
                    description: The key in the Secret. SecretName requires it. For SecretKeyRef the default is userdata.
                    type: string
                    pattern: ^[-._a-zA-Z0-9]{1,253}$
                  encoding:
                    default: Plain
                    description: How the provider expects the content.
                    type: string
                    enum:
                      - Plain
                      - Base64
                  maxBytes:
                    description: "The largest content that the provider takes, after encoding. Default: 256 KiB."
                    type: integer
                    minimum: 1
                    maximum: 2147483647
                  onWrite:
                    description: "What the provider does when a live object gets new content. Default: Accepted."
                    type: string
                    enum:
                      - Accepted
                      - Harmless
                      - Restarts
                      - Refused
                  role:
                    description: "Whether it runs the content, or describes machines that something else creates. Default: Machine."
                    type: string
                    enum:
                      - Machine
                      - Template
                  terraformTemplates:
                    default: false
                    description: Whether the provider runs the Terraform CLI, which would evaluate `${` and `%{` in the content.
                    type: boolean
