apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  userdata: |
    #!/bin/sh
    echo "installed in ${HOME}" >/etc/motd
