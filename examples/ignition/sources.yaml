apiVersion: v1
kind: Secret
metadata:
  name: boot
  namespace: team-a
stringData:
  config.ign: |
    {
      "ignition": {"version": "3.4.0"},
      "passwd": {"users": [{"name": "core"}]}
    }
