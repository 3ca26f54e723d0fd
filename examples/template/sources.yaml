apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  namespace: platform
data:
  cloud-config: |
    #cloud-config
    hostname: ((machine.name))
    timezone: ((values.timezone))
    runcmd:
    - echo ((values.rack | quote)) >/etc/rack
