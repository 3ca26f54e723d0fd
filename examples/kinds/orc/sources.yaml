apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  user-data: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
