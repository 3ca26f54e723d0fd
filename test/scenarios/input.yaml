- name: a faulty input is fatal, names the field, and changes nothing
  steps:
  - put: {Secret boot: A}
  - input: {machines: [{onchange: Replace}]}
    put: {Secret boot: B}
    then: {fatal: 'machines[0].onchange is an unknown field', machines: {server: {has: A, marked: false}}}
  - input: {machines: [{onChange: Recreate}]}
    then: {fatal: 'machines[0].onChange must be Annotate or Update or Reinstall or Replace or Ignore'}
  - input: {ttl: 60}
    then: {fatal: ttl must be a string}
  - input: {ttl: 1d}
    then: {fatal: ttl must be a duration}
  - input: {ttl: 0s}
    then: {fatal: ttl must be more than 0s}
  - input: {sourceLabels: {userdata: true}}
    then: {fatal: sourceLabels.userdata must be a string (quote it)}
  - input: {machines: [{maxUnavailable: 0}]}
    then: {fatal: 'machines[0].maxUnavailable must be at least 1'}
  - input: {machines: [{userData: [{inline: A, secretRef: {name: boot}}]}]}
    then: {fatal: 'machines[0].userData[0] needs exactly one of'}
  - input: {machines: [{userData: [A]}]}
    then: {fatal: 'machines[0].userData[0] must be an object'}
  - input: {machines: [{customData: [{inline: A}, {inline: B}]}]}
    then: {fatal: 'machines[0].customData takes one part at most'}
  - input: {machines: [{values: {ip: {fromCompositeFieldPath: status.ip}}}]}
    then: {fatal: 'machines[0].values.ip.ignoreChanges must be true'}
  - input: {machines: [{values: {ip: {fromCompositeFieldPath: 'spec..ip'}}}]}
    then: {fatal: must be a field path}
  - input: {machines: [{window: {schedule: 0 2 31 2 *, duration: 1h}}]}
    then: {fatal: 'machines[0].window.schedule must be five cron fields'}
  - input: {machines: [{window: {schedule: 0 2 * * 6, duration: 1h, timeZone: Berlin}}]}
    then: {fatal: 'machines[0].window.timeZone must be an IANA time zone'}
  - input: {kinds: [{group: example.org, kind: Box, fieldPath: metadata.annotations.boot}]}
    then: {fatal: 'kinds[0].fieldPath must be a field of the resource'}
  - input: {apiVersion: userdata.fn.crossplane.io/v2}
    then: {fatal: apiVersion must be userdata.fn.crossplane.io/v1beta1}

- name: ttl takes Go's durations
  input: {ttl: 1h2m3.5s}
  steps:
  - then: {ttl: 3723.5}

- name: a cluster-scoped machine's Secret goes to secretNamespace, and stays where it is
  scope: Claimed
  machines: {device: {is: jet}}
  steps:
  - put: {Secret boot: A}
    then: {secrets: [crossplane-system], machines: {device: {runs: A}}}
  - input: {secretNamespace: machines}
    then: {current: UpToDate, secrets: [crossplane-system], machines: {device: {has: A}}}
  - delete: device
    then: {secrets: [machines], machines: {device: {runs: A, created: 2}}}

- name: a machine whose kind the input no longer teaches is held
  input: {kinds: [{group: example.org, kind: Box, fieldPath: spec.forProvider.cloudInit, encoding: Base64}]}
  machines: {box: {is: A kind from the input}}
  steps:
  - put: {Secret boot: A}
  - input: null
    then: {ready: Unsupported, machines: {box: {has: A, stamped: true}}}
