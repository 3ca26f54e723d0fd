- name: a line break in the XR's value cannot add a setting to a file
  xr: {spec: {name: "web\nadmin = true"}}
  input:
    machines:
    - userData: [{template: true, file: {path: /etc/app.conf}, inline: "name = ((values.name))\n"}]
      values: {name: {fromCompositeFieldPath: spec.name}}
  steps:
  - then: {ready: InvalidContent, says: holds a line break, machines: {server: absent}}

- name: the XR's lines are taken on a line of their own, and the input's anywhere
  xr: {spec: {motd: "one\ntwo"}}
  input:
    machines:
    - userData: [{template: true, file: {path: /etc/motd}, inline: "((values.motd))\nFrom ((values.team))\n"}]
      values: {motd: {fromCompositeFieldPath: spec.motd}, team: {value: "the\nplatform"}}
  steps:
  - then: {ready: Available, machines: {server: {created: 1}}}

- name: a value that Terraform would turn into a second command is refused
  xr: {spec: {name: "a\u037Ereboot"}}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\necho ((values.name))"}]
      values: {name: {fromCompositeFieldPath: spec.name}}
  steps:
  - then: {ready: InvalidContent, says: metacharacter, machines: {server: absent}}

- name: other Greek is taken
  xr: {spec: {name: "\u03B1\u03B2"}}
  input:
    machines:
    - userData: [{template: true, inline: "#!/bin/sh\necho ((values.name))"}]
      values: {name: {fromCompositeFieldPath: spec.name}}
  steps:
  - then: {ready: Available, machines: {server: {runs: "#!/bin/sh\necho \u03B1\u03B2"}}}
