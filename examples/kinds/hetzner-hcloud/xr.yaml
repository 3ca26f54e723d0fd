apiVersion: example.org/v1
kind: XClusterServer
metadata:
  name: web
spec:
  userdataSecretRef: {name: boot, namespace: team-a}
