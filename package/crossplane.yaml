apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-userdata
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Delivers cloud-init user data from Secrets and ConfigMaps to machines.
    meta.crossplane.io/readme: |
      Add this function to a Composition, after the steps that compose machines, and name a Secret or ConfigMap on
      the composite resource. The function checks the content and writes it in the field and encoding that each
      machine's provider reads. It needs no input.

      A machine is created only once its user data is there. By default, a changed or missing source never disrupts
      a live machine: the composite resource's conditions say which machines run old content.
spec:
  capabilities:
    - composition
  crossplane:
    version: '>=v1.20.0-0'
