# What docs/tutorial.md needs in the cluster, besides Crossplane and function-userdata.
apiVersion: v1
kind: Namespace
metadata:
  name: tutorial
---
# The function that composes the Pods.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-go-templating
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.13.3
---
# Crossplane may not compose Pods unless it is given the right.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tutorial:aggregate-to-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, update, patch, delete]
---
# The XRD needs no field for user data, because the Composition names the source.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: websites.example.org
spec:
  scope: Namespaced
  group: example.org
  names: {kind: Website, plural: websites}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object}
