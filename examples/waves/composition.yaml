# An edit to the baseline goes to dev, an hour later to staging, and a day after that to production. cloud-init
# judges each new machine, and one failure halts the edit everywhere.
#
# Each XR's namespace needs the Secret boot-probe. Make a key, and put its public half in sources.yaml:
#   ssh-keygen -t ed25519 -N '' -f probe
#   kubectl create secret generic boot-probe -n team-a --type kubernetes.io/ssh-auth --from-file ssh-privatekey=probe
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: waves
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
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          spec:
            forProvider:
              name: web
              flavorName: m1.small
              imageName: ubuntu-24.04
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      waves:
      - name: dev
        matchLabels: {env: dev}
        bake: 1h
      - name: staging
        matchLabels: {env: staging}
        bake: 24h
      - name: production # Every other XR.
      machines:
      - userData:
        - configMapRef: {namespace: platform, name: probe-user}
        - configMapRef: {namespace: platform, name: web-baseline}
        onChange: Replace
        maxUnavailable: 3
        hooks:
          verify:
            cloudInit:
              user: probe
              keySecretName: boot-probe
              # Any image that has sh, sleep, ssh and the user nobody.
              image: registry.example.org/ssh:1
