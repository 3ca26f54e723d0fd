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
---
apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-b
stringData:
  userdata: |
    #cloud-config
    hostname: another-tenant
