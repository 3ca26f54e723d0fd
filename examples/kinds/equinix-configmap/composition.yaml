# The Device takes its user data and its custom data from two keys of a ConfigMap. Its CRD has no such
# reference fields: the function reads them and removes them. When the ConfigMap is edited, the Device gets
# the reinstall annotation. When the edit is reverted, the annotation goes.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: equinix-configmap
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XClusterServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: device
        base:
          apiVersion: server.metal.equinix.com/v1alpha2
          kind: Device
          spec:
            forProvider:
              plan: c3.small.x86
              metro: da
              operatingSystem: ubuntu_24_04
              userdataConfigMapRef: {name: boot, namespace: team-a, key: cloud-config, optional: false}
              customdataConfigMapRef: {name: boot, namespace: team-a, key: metadata}
  - step: userdata
    functionRef: {name: function-userdata}
