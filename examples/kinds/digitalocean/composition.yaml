# A Droplet's user data cannot be changed, so an edit replaces the Droplet.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: digitalocean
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
      - name: droplet
        base:
          apiVersion: droplet.digitalocean.m.crossplane.io/v1alpha1
          kind: Droplet
          spec:
            forProvider:
              name: web
              region: fra1
              size: s-1vcpu-1gb
              image: ubuntu-24-04-x64
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - onChange: Replace
        checks: Strict
