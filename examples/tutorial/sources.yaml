apiVersion: v1
kind: ConfigMap
metadata:
  name: boot
  namespace: tutorial
data:
  userdata: |
    #!/bin/sh
    echo "Booted with version 1"
