apiVersion: example.org/v1
kind: XServer
metadata:
  name: demo
  namespace: tutorial
spec:
  crossplane:
    compositionRef: {name: tutorial}
  userdataConfigMapRef: {name: boot}
