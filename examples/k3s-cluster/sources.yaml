apiVersion: v1
kind: ConfigMap
metadata:
  name: baseline
  namespace: team-a
data:
  cloud-config: |
    #cloud-config
    timezone: Etc/UTC
---
apiVersion: v1
kind: Secret
metadata:
  name: k3s
  namespace: team-a
stringData:
  token: change-this-token
  node-password: change-this-password
  datastore: postgres://k3s:change-this@db.example.org:5432/k3s
