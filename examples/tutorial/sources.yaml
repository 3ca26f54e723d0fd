apiVersion: v1
kind: ConfigMap
metadata:
  name: boot
  namespace: tutorial
data:
  userdata: |
    #cloud-config
    packages: [nginx]
