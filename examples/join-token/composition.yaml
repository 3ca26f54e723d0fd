# A new machine gets the current join token. The token is left out of the hash, so its rotation marks no
# machine.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: join-token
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
      - name: worker
        base:
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          spec:
            forProvider:
              name: worker
              flavorName: m1.small
              imageName: ubuntu-24.04
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - userData:
        - inline: |
            #!/bin/sh
            k3s agent --server https://k3s.example.org:6443 --token ((values.token | quote)) &
          template: true
        values:
          token:
            secretRef: {namespace: platform, name: join, key: token}
            ignoreChanges: true
