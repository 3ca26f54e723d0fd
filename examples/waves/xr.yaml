apiVersion: example.org/v1
kind: XServer
metadata:
  name: web
  namespace: team-a
  labels:
    env: dev
spec: {}
