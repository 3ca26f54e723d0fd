# A k3s cluster of three servers and two workers. An edit to the baseline replaces the servers one at a time, and then
# the workers, which join the new server-0. Each node is drained first, and its successor has to join the cluster
# before the next machine goes.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: k3s-cluster
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XServer}
  mode: Pipeline
  pipeline:
  - step: machines
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- range $name := list "server-0" "server-1" "server-2" "worker-0" "worker-1" }}
          {{- $ready := getResourceCondition "Ready" (dig "resources" $name dict $.observed) }}
          ---
          apiVersion: compute.openstack.m.crossplane.io/v1alpha1
          kind: InstanceV2
          metadata:
            annotations:
              gotemplating.fn.crossplane.io/composition-resource-name: {{ $name }}
              gotemplating.fn.crossplane.io/ready: "{{ eq $ready.Status "True" | ternary "True" "False" }}"
          spec:
            forProvider:
              name: {{ $name }}
              flavorName: m1.medium
              imageName: ubuntu-24.04
          {{- end }}
  - step: userdata
    functionRef: {name: function-userdata}
    input:
      apiVersion: userdata.fn.crossplane.io/v1beta1
      kind: Input
      machines:
      - name: servers
        match: {names: ["server-*"]}
        userData:
        - &baseline
          name: baseline
          configMapRef: {name: baseline}
        # k3s lets a new machine take over a Node only if it has the old machine's node password.
        - &password
          file: {path: /etc/rancher/node/password, permissions: "0600"}
          secretRef: {name: k3s, key: node-password}
        # The cluster's state is in an outside database, so every server is alike and any of them can be replaced.
        - name: k3s
          template: true
          inline: |
            #!/bin/sh
            export K3S_NODE_NAME=((machine.name | quote))
            export K3S_TOKEN=((values.token | quote))
            export K3S_DATASTORE_ENDPOINT=((values.datastore | quote))
            curl -fsSL https://get.k3s.io | INSTALL_K3S_CHANNEL=v1.34 sh -s - server --tls-san k3s.example.org
        values:
          token: &token
            secretRef: {name: k3s, key: token}
            ignoreChanges: true
          datastore:
            secretRef: {name: k3s, key: datastore}
        checks: Strict
        onChange: Replace
        budget: Composite
        settle: 1m
        deadline: 20m
        hooks: &hooks
          drain:
            manifest:
              apiVersion: batch/v1
              kind: Job
              spec:
                backoffLimit: 2
                template:
                  spec:
                    <<: &pod
                      restartPolicy: Never
                      # The Jobs need no rights in the cluster that they run in, only in the k3s cluster.
                      automountServiceAccountToken: false
                      volumes:
                      - name: kubeconfig
                        secret: {secretName: k3s-node-hooks}
                    containers:
                    - <<: &kubectl
                        image: registry.k8s.io/kubectl:v1.34.3
                        env:
                        - {name: KUBECONFIG, value: /k3s/kubeconfig}
                        volumeMounts:
                        - {name: kubeconfig, mountPath: /k3s, readOnly: true}
                      name: drain
                      # A selector, because naming the Node would fail for a machine that never joined.
                      args:
                      - drain
                      - --selector=kubernetes.io/hostname=((machine.name))
                      - --ignore-daemonsets
                      - --delete-emptydir-data
                      - --skip-wait-for-delete-timeout=120
                      - --timeout=5m
          verify:
            manifest:
              apiVersion: batch/v1
              kind: Job
              spec:
                backoffLimit: 1
                template:
                  spec:
                    <<: *pod
                    initContainers:
                    # There is no Node yet if the old machine never joined, and the other waits would then fail at once.
                    - <<: *kubectl
                      name: registered
                      args: [wait, node/((machine.name)), --for=create, --timeout=5m]
                    # The Node keeps its name, and can still look Ready from the old machine. Nova gives a guest its
                    # instance's ID as the system UUID, so this waits until the new machine has taken the Node over.
                    - <<: *kubectl
                      name: joined
                      args:
                      - wait
                      - node/((machine.name))
                      - --for=jsonpath={.status.nodeInfo.systemUUID}=((observed.status.atProvider.id))
                      - --timeout=5m
                    - <<: *kubectl
                      name: ready
                      args: [wait, node/((machine.name)), --for=condition=Ready, --timeout=5m]
                    containers:
                    - <<: *kubectl
                      name: uncordon
                      args: [uncordon, ((machine.name))]
      - name: workers
        match: {names: ["worker-*"]}
        after: [servers]
        userData:
        - *baseline
        - *password
        - name: k3s
          template: true
          inline: |
            #!/bin/sh
            export K3S_NODE_NAME=((machine.name | quote))
            export K3S_TOKEN=((values.token | quote))
            export K3S_URL=https://((values.server | quote)):6443
            curl -fsSL https://get.k3s.io | INSTALL_K3S_CHANNEL=v1.34 sh -s - agent
        values:
          token: *token
          server:
            fromMachine: {name: server-0, fieldPath: status.atProvider.accessIpV4}
        checks: Strict
        onChange: Replace
        budget: Composite
        settle: 1m
        deadline: 20m
        hooks: *hooks
