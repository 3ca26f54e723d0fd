apiVersion: example.org/v1
kind: XServer
metadata:
  name: web
  namespace: team-a
spec:
  userdataSecretRef: {name: boot}
