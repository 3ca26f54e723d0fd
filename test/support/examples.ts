import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { expect } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { unwrapped } from './kinds/decoding.js';
import { guestOf, rowOf } from './kinds/machines.js';
import type { Body } from './wire.js';

/** Each example's folder, from examples/. */
export const ALL_EXAMPLES = readdirSync('examples', { recursive: true, encoding: 'utf8' })
  .filter((path) => basename(path) === 'composition.yaml')
  .map(dirname);

/** The examples that share one set of tests. The others take several steps, and have a test each. */
export const EXAMPLES = ALL_EXAMPLES.filter(
  (folder) => !['k3s-cluster', 'tutorial', 'volume-and-floating-ip'].includes(folder),
);

/** Where the example of this name is, from the project's root. */
export const examplePath = (name: string) =>
  `examples/${ALL_EXAMPLES.find((folder) => basename(folder) === name)}`;

export const readYaml = (text: string): Body[] => parseAllDocuments(text).map((document) => document.toJS());
export const readYamlFile = (path: string) => readYaml(readFileSync(path, 'utf8'));

const WEB = '#cloud-config\npackages: [nginx]\nruncmd:\n- systemctl enable --now nginx\n';
const web = { userData: WEB };
const filled = (n: number) => ({
  userData: expect.stringMatching(
    new RegExp(
      `^#cloud-config\nhostname: "?web-${n}"?\ntimezone: "?Europe/Berlin"?\nruncmd:\n- "?echo '?r${n}'? >`,
    ),
  ),
});

/** Most examples of a kind compose its machine first, and give it the same content. */
const usualGuests = EXAMPLES.filter((folder) => folder.startsWith('kinds/')).map((folder) => {
  const [{ spec }] = readYamlFile(`examples/${folder}/composition.yaml`);
  return [basename(folder), { [spec.pipeline[0].input.resources[0].name]: web }];
});

/** What each example's machines boot with, by the example's name and then by composition resource name. */
export const EXAMPLE_GUESTS: Record<string, Record<string, Body>> = {
  ...Object.fromEntries(usualGuests),
  'azure-windows': { vm: { userData: 'Install-WindowsFeature Web-Server\n' } },
  'baseline-and-tenant': {
    server: {
      userData: expect.stringMatching(/^Content-Type: multipart[^]*name: platform-admin[^]*name: deploy/),
    },
  },
  'crossplane-1': { server: web },
  'custom-kind': { box: web },
  'eks-node-group': { template: { userData: expect.stringContaining('vm.max_map_count') } },
  'equinix-configmap': { device: { ...web, customData: '{"role": "web"}' } },
  'equinix-reinstall': { device: { userData: '#!/bin/sh\necho "installed in ${HOME}" >/etc/motd\n' } },
  'files-and-lists': {
    server: {
      userData: expect.stringMatching(
        /BEGIN CERTIFICATE[^]*\nssh_authorized_keys: \["ssh-ed25519 \S+ operations","ssh-/,
      ),
    },
  },
  ignition: {
    server: {
      userData: '{\n  "ignition": {"version": "3.4.0"},\n  "passwd": {"users": [{"name": "core"}]}\n}\n',
    },
  },
  'join-token': { worker: { userData: expect.stringMatching(/content: "?example\.0123456789abcdef"?\n/) } },
  kubevirt: { vm: { ...web, networkData: 'version: 2\nethernets:\n  eth0: {dhcp4: true}\n' } },
  metal3: { host: { ...web, networkData: '{"links": [], "networks": [], "services": []}\n' } },
  'no-downtime': { server: web },
  openstack: { server: web },
  replace: { 'worker-0': web, 'worker-1': web },
  template: { 'web-1': filled(1), 'web-2': filled(2) },
  'vm-operator': { vm: { userData: '#cloud-config\nusers:\n- default\n- name: from-configmap\n' } },
  waves: { server: { userData: expect.stringMatching(/name: probe[^]*packages: \[nginx\]/) } },
  'wrapped-object': { vm: web },
};

/** What the machines among some rendered resources boot with, in the shape of EXAMPLE_GUESTS. */
export function guestsIn(resources: Body[], namespace: string | undefined) {
  // Only Crossplane 2 puts a namespaced XR's resources in its namespace.
  const placed = resources.map((it) => ({ ...it, metadata: { namespace, ...it.metadata } }));
  return Object.fromEntries(
    placed.filter(rowOf).map((machine) => {
      const channels = Object.entries(guestOf(machine, placed)).filter(([, bytes]) => bytes);
      return [
        machine.metadata.annotations['crossplane.io/composition-resource-name'],
        Object.fromEntries(channels.map(([channel, bytes]) => [channel, unwrapped(bytes)])),
      ];
    }),
  );
}
