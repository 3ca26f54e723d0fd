apiVersion: v1
kind: ConfigMap
metadata:
  name: boot
  namespace: team-a
data:
  user-data: |
    #cloud-config
    users:
    - default
    - name: from-configmap
---
apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  user-data: |
    #cloud-config
    users:
    - default
    - name: from-secret
