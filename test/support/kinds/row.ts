// The shape of a row in the table of kinds, and what the rows share.
import { createHash } from 'node:crypto';
import type { Body } from '../wire.js';
import { asIs, base64, inNfc } from './decoding.js';

export type Scope = 'Cluster' | 'Namespaced';

/** Reads one key of the Secret that a machine names. The namespace defaults to the machine's. */
export type ReadSecret = (name: string | undefined, key: string, namespace?: string) => Buffer | undefined;

export interface Guest {
  userData?: Buffer;
  customData?: Buffer;
  networkData?: Buffer;
}

export interface KindRow {
  /** As the manual's table of kinds has it. */
  title: string;
  kind: string;
  /** Every served version. */
  apiVersions: Record<string, Scope>;
  /** The least that its CRD accepts, with no user data. */
  spec(apiVersion: string): Body;
  /** What the provider hands to the guest. */
  guest(machine: Body, secret: ReadSecret): Guest;
  /** What the provider writes back into a live object: its status, and what it late-initialises in the spec. */
  echo?(machine: Body, guest: Guest): void;
  /** What its provider does with new content. A plain `Template` makes a new version, which is harmless. */
  change:
    | 'Harmless'
    | 'Changeable'
    | 'Restarts'
    | 'Refused'
    | 'Template'
    | 'RestartingTemplate'
    | 'RefusingTemplate';
  usesSecret?: boolean;
  otherChannel?: 'customData' | 'networkData';
  /** The most bytes of plain text that it takes uncompressed. */
  limit: number;
  gzips: boolean;
  /** What the function's input must say for it to know the kind. */
  input?: Body;
}

export const MIB = 1024 * 1024;
/** 65,535 characters of base64. */
export const NOVA = 49_149;

export const versions = (group: string, scope: Scope, ...names: string[]) =>
  Object.fromEntries(names.map((name) => [`${group}/${name}`, scope]));
export const forProvider = (fields: Body) => () => ({ forProvider: structuredClone(fields) });
export const sha1 = (text = '') => createHash('sha1').update(text).digest();
export const named = (secret: ReadSecret, reference?: Body) =>
  secret(reference?.name, reference?.key, reference?.namespace);

export function observe(machine: Body, fields: Body) {
  machine.status = { ...machine.status, atProvider: { ...machine.status?.atProvider, ...fields } };
}

/** Upjet reports the cloud's values in the status, and copies each into the spec if the spec leaves it unset. */
export function lateInitialise(machine: Body, fields: Body) {
  const { forProvider } = machine.spec;
  for (const [name, value] of Object.entries(fields)) forProvider[name] ??= value;
  observe(machine, Object.fromEntries(Object.keys(fields).map((name) => [name, forProvider[name]])));
}

export const awsVersions = {
  ...versions('ec2.aws.upbound.io', 'Cluster', 'v1beta1', 'v1beta2'),
  ...versions('ec2.aws.m.upbound.io', 'Namespaced', 'v1beta1'),
};
export const device = forProvider({ plan: 'c3.small.x86', metro: 'da', operatingSystem: 'ubuntu_24_04' });
/** Before v1beta2, upjet had a list of one wherever it now has an object. */
export const block = (apiVersion: string, fields: Body) =>
  apiVersion.endsWith('.upbound.io/v1beta1') && !apiVersion.includes('.m.') ? [fields] : fields;

/** What cloud-init's GCE datasource reads. */
export function gcpGuest({ spec }: Body): Guest {
  const { metadata = {} } = spec.forProvider;
  return {
    userData: (metadata['user-data-encoding'] === 'base64' ? base64 : asIs)(inNfc(metadata['user-data'])),
  };
}
