apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-userdata
spec:
  # Where you pushed the package.
  package: registry.example.org/platform/function-userdata:v0.1.0
  # Without this, Crossplane runs one replica with its own defaults.
  runtimeConfigRef:
    name: function-userdata
