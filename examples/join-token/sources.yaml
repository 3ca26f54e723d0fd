apiVersion: v1
kind: Secret
metadata:
  name: join
  namespace: platform
stringData:
  token: example.0123456789abcdef
