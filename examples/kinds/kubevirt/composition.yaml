# User data and network data come from two keys of one Secret. The function adds the cloud-init volume and its
# disk to the VirtualMachine.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: kubevirt
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: vm
        base:
          apiVersion: kubevirt.io/v1
          kind: VirtualMachine
          spec:
            runStrategy: Always
            template:
              spec:
                domain:
                  memory: {guest: 2Gi}
                  devices:
                    disks:
                    - {name: root, disk: {bus: virtio}}
                volumes:
                - {name: root, persistentVolumeClaim: {claimName: web-root}}
  - step: userdata
    functionRef: {name: function-userdata}
