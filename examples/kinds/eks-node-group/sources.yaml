apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  userdata: |
    #!/bin/sh
    echo 'vm.max_map_count = 262144' >>/etc/sysctl.conf
