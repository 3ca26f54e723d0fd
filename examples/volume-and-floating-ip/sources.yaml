apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  userdata: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
