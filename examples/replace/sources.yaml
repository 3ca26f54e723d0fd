apiVersion: v1
kind: ConfigMap
metadata:
  name: worker
  namespace: platform
data:
  cloud-config: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
