apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  userdata: |
    Install-WindowsFeature Web-Server
