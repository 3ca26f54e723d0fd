apiVersion: v1
kind: ConfigMap
metadata:
  name: boot
  namespace: team-a
data:
  userdata: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
