# The Composition of docs/tutorial.md. Three Pods play the machines: each runs its user data once, in an init
# container, and becomes ready only if that succeeds.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: tutorial
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Website}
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
          {{- range $name := list "web-0" "web-1" "web-2" }}
          {{- $ready := getResourceCondition "Ready" (dig "resources" $name dict $.observed) }}
          ---
          apiVersion: v1
          kind: Pod
          metadata:
            name: {{ $name }}
            annotations:
              gotemplating.fn.crossplane.io/composition-resource-name: {{ $name }}
              gotemplating.fn.crossplane.io/ready: "{{ eq $ready.Status "True" | ternary "True" "False" }}"
          spec:
            restartPolicy: Never
            terminationGracePeriodSeconds: 0
            automountServiceAccountToken: false
            initContainers:
            - name: boot
              image: busybox:1.37
              command: [sh, /boot/userdata]
              volumeMounts:
              - {name: userdata, mountPath: /boot}
            containers:
            - {name: idle, image: "busybox:1.37", command: [sleep, 365d]}
            volumes:
            - name: userdata
          {{- end }}
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      ttl: 10s
      machines:
      - userData:
        - configMapRef: {name: boot}
        onChange: Replace
        settle: 5s
        deadline: 30s
      kinds:
      - group: ""
        kind: Pod
        fieldPath: spec.volumes[0].secret.secretName
        delivery: SecretName
        secretKey: userdata
        onWrite: Refused
