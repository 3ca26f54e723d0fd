import { expect, test } from '@jest/globals';
import { config, jinja, script } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';

test.each([
  [config('hostname: ${canary}'), 'line 2, column 11: this is a Terraform'],
  [config('ssh_authorized_keys: ${jsonencode(canary)}'), 'Terraform'],
  [config('write_files: [{path: a, encoding: b64, content: "${canary}"}]'), 'Terraform'],
  [config('hostname: "{{ .Values.canary }}"'), 'Helm'],
  [config('hostname: "{{ include \\"canary\\" . }}"'), 'Helm'],
  [config('hostname: "{{ canary }}"'), 'jinja'],
  [script('echo {{ v1.canary }}'), 'line 2, column 6: this is jinja'],
  [jinja(script('', 'echo {{ a }} ${var.canary}')), 'Terraform'],
  [jinja(config('fqdn: {{ a }}', 'runcmd: ["echo ${var.canary}"]')), 'Terraform'],
  [script('%{ for a in canary }'), 'Terraform'],
  [
    '{"ignition": {"version": "3.4.0"}, "passwd": {"users": [{"name": "((values.canary))"}]}}',
    'set "template: true"',
  ],
  ['#ps1\necho ((machine.name))', 'set "template: true"'],
])('warns of %j', (source, warning) => {
  expect(findingsOf(source)).toEqual(oneWarning(warning));
});

test('warns of a placeholder with spaces in a template', () => {
  const source = config('fqdn: ((values.a))', 'hostname: (( values.a ))');
  expect(findingsOf(source, { values: { a: 'a' } })).toEqual(
    oneWarning('line 3, column 11: this placeholder'),
  );
});

test.each([
  config('write_files: [{path: main.tf, content: "a = ${var.canary}"}]'),
  script('cat >chart.yaml <<"END"', 'a: {{ .Values.canary }}', 'END'),
])('only notes a template that may be for the guest: %j', (source) => {
  expect(findingsOf(source)).toEqual(oneNote('never rendered'));
});

test.each([
  script(
    'echo ${HOME} ${a:-b} $((1 + 1))',
    "docker inspect --format '{{.Name}} {{json .Config.Values.a}}' a",
  ),
  script("cloud-init query --format '{{ v1.region }}'"),
  script('# ${var.a} and ((values.a)) are only described here'),
  config('# hostname: ((values.a))', 'fqdn: a'),
  config('write_files: [{path: /a, content: "{{ name }} ${PATH}"}]'),
  config('write_files: [{path: /a, content: "## template: jinja {{ v1.region }}"}]'),
  config('password: "a{b}$c"'),
])('is silent about %j', (source) => {
  expect(findingsOf(source)).toEqual([]);
});

test('Opaque content is not searched', () => {
  expect(findingsOf('((values.a)) ${var.a}', { format: 'Opaque' })).toEqual([]);
});

test.each([
  '#!/bin/bash -eux',
  '#! /bin/sh',
  '#!/usr/bin/env python3',
  '#!/usr/bin/env -S bash -e',
  '#!/usr/bin/awk -f',
  '#cloud-boothook\n\n#!/bin/sh',
])('%j starts a script', (line) => {
  expect(findingsOf(`${line}\ntrue\n`)).toEqual([]);
});
