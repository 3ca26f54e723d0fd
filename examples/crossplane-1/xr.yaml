apiVersion: example.org/v1
kind: XLegacyServer
metadata:
  name: web
spec:
  userdataSecretRef:
    name: boot
    namespace: team-a
    matchLabels: {userdata: boot}
