apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  cloud-init: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
