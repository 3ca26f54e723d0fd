# Apply this to the k3s cluster. It is the account that the drain and verify Jobs use there.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: node-hooks
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-hooks
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [get, list, watch, patch]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list]
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
# kubectl drain looks up a pod's DaemonSet before it passes over the pod.
- apiGroups: [apps]
  resources: [daemonsets]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-hooks
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-hooks}
subjects:
- {kind: ServiceAccount, name: node-hooks, namespace: kube-system}
