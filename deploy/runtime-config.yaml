apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-userdata
spec:
  deploymentTemplate:
    spec:
      # The function is stateless, and Crossplane spreads its calls over the replicas.
      replicas: 2
      # The schema requires it, and Crossplane fills it in.
      selector: {}
      template:
        metadata:
          # The Prometheus Operator ignores these. For it, apply optional/prometheus-operator.yaml.
          annotations:
            prometheus.io/scrape: 'true'
            prometheus.io/port: '8080'
            prometheus.io/path: /metrics
        spec:
          # The function never calls the API server.
          automountServiceAccountToken: false
          topologySpreadConstraints:
            - topologyKey: kubernetes.io/hostname
              maxSkew: 1
              whenUnsatisfiable: ScheduleAnyway
              labelSelector:
                matchLabels:
                  pkg.crossplane.io/function: function-userdata
          containers:
            - name: package-runtime
              resources:
                requests:
                  cpu: 100m
                  memory: 128Mi
                # docs/design.md#limits-on-memory lists the limits that keep the server under this.
                limits:
                  memory: 640Mi
              # The gRPC port requires a client certificate, which the kubelet lacks.
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: metrics
                periodSeconds: 5
                timeoutSeconds: 5
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: metrics
                timeoutSeconds: 10
                failureThreshold: 6
              # This replaces Crossplane's default as a whole.
              securityContext:
                runAsNonRoot: true
                runAsUser: 2000
                runAsGroup: 2000
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
