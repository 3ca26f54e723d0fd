apiVersion: v1
kind: ConfigMap
metadata:
  name: probe-user
  namespace: platform
data:
  # Put your own public key here. It can only ask cloud-init for its status.
  userdata: |
    #cloud-config
    users:
    - default
    - name: probe
      ssh_authorized_keys:
      - restrict,command="cloud-init status --wait" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOP6YglMQ11F9NcLwhvy9gR14HWIAss/RsfxJh8NqMW7 probe
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-baseline
  namespace: platform
data:
  userdata: |
    #cloud-config
    packages: [nginx]
    runcmd:
    - systemctl enable --now nginx
