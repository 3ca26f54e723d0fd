# Only the module knows which variable is user data, and what a new value does. So an entry of kinds says both.
# Here OpenTofu would replace the server as soon as the variable changed, so the function must not write it
# outside a turn. Replace destroys all that the Workspace holds: keep volumes and addresses in another.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: opentofu-workspace
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: workspace
        base:
          apiVersion: opentofu.m.upbound.io/v1beta1
          kind: Workspace
          spec:
            forProvider:
              source: Inline
              module: |
                terraform {
                  required_providers {
                    openstack = { source = "terraform-provider-openstack/openstack" }
                  }
                }
                variable "user_data" {
                  type      = string
                  sensitive = true
                }
                resource "openstack_compute_instance_v2" "web" {
                  name        = "web"
                  image_name  = "ubuntu-24.04"
                  flavor_name = "m1.small"
                  user_data   = var.user_data
                }
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      kinds:
      - group: opentofu.m.upbound.io
        kind: Workspace
        fieldPath: spec.forProvider.varmap.user_data
        onWrite: Restarts
        # Nova's limit is 65,535 bytes as base64.
        maxBytes: 49149
      machines:
      - onChange: Replace
        checks: Strict
