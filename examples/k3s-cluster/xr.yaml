apiVersion: example.org/v1
kind: XServer
metadata:
  name: k3s
  namespace: team-a
spec: {}
