apiVersion: example.org/v1
kind: Website
metadata:
  name: demo
  namespace: tutorial
spec: {}
