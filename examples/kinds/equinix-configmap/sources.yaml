apiVersion: v1
kind: ConfigMap
metadata:
  name: boot
  namespace: team-a
data:
  cloud-config: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
  metadata: '{"role": "web"}'
