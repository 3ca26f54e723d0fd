// User data that is read by another program than cloud-init.
import { attempt, Problem } from '../../model/problem.js';
import { ContentError } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { detectExactFormat, SCRIPT } from '../formats.js';
import type { RawPart } from '../part.js';
import { utf8Text } from '../text/decode.js';
import { decodedText } from '../text/text.js';
import { field, itemsOf, textOf, type YamlNode } from '../yaml/nodes.js';
import { parseYamlOrJson } from '../yaml/parse.js';
import { Reporter } from './reporter.js';
import { ANYTHING, BOOLEAN, CODE, listOf, mappingOf, namesFor, oneOf, TEXT } from './settings/rules.js';
import { Validator } from './settings/validate.js';

export const NODE_CONFIG = 'application/node.eks.aws';
export const CLOUDBASE_INIT_KEYS = ['set_hostname', 'set_timezone'];

/** cloudbase-init runs a script part by the extension of its file name, or else by its first line. */
export function isWindowsScript({
  type,
  filename,
  text,
}: Pick<RawPart, 'type' | 'filename' | 'text'>): boolean {
  if (type !== SCRIPT || text.value.startsWith('#!')) return false;
  return /\.(ps1|cmd)$/i.test(filename ?? '') || detectExactFormat(text.value) === 'Windows script';
}

/** Whether a cloud-config is for cloudbase-init, where, for example, `passwd` is plain text. */
export function isWindowsConfig(root: YamlNode): boolean {
  const anyHas = (list: string, key: string, pattern: RegExp) =>
    itemsOf(field(root, list)).some((item) => {
      const value = field(item, key);
      return [value, ...itemsOf(value)].some((node) => pattern.test(textOf(node) ?? ''));
    });
  const files = field(root, 'write_files');
  const drive = /^[a-z]:[\\/]/i;
  return (
    CLOUDBASE_INIT_KEYS.some((key) => field(root, key)) ||
    anyHas('write_files', 'path', drive) ||
    // cloudbase-init also takes a single file that is not in a list.
    drive.test(textOf(files && field(files, 'path')) ?? '') ||
    anyHas('users', 'name', /^Administrator$/) ||
    anyHas('users', 'groups', /\bAdministrators\b/) ||
    anyHas('users', 'primary_group', /^(Administrators|Users)$/)
  );
}

/** nodeadm gains settings often, so an unknown key below `spec` is a note unless it looks misspelt. */
const GROWS = { incomplete: true };
const nodeConfig = mappingOf(
  {
    apiVersion: TEXT,
    kind: oneOf('NodeConfig'),
    metadata: ANYTHING,
    spec: mappingOf(
      {
        cluster: mappingOf(
          { 'name apiServerEndpoint certificateAuthority cidr id': TEXT, enableOutpost: BOOLEAN },
          GROWS,
        ),
        kubelet: mappingOf(
          { flags: listOf(CODE), config: namesFor(ANYTHING), maxPodsExpression: CODE },
          GROWS,
        ),
        containerd: mappingOf({ config: CODE, baseRuntimeSpec: namesFor(ANYTHING) }, GROWS),
        featureGates: namesFor(BOOLEAN),
        'instance hybrid proxy': namesFor(ANYTHING),
      },
      GROWS,
    ),
  },
  { required: ['apiVersion', 'kind'] },
);

/** Checks the shape of an EKS NodeConfig. It is delivered whatever it holds, so every finding is a warning. */
export function checkNodeConfig({ text: written, bytes }: RawPart, inspection: Inspection): void {
  const read = attempt(() => {
    const text = bytes
      ? utf8Text(bytes, (value) => decodedText(written, 0, 'the decoded part', value))
      : written;
    return { text, root: parseYamlOrJson(text, inspection.spareBudget).root };
  });
  if (read instanceof Problem) {
    // nodeadm's YAML parser is not cloud-init's, and takes some things that this one refuses.
    if (read instanceof ContentError && read.reason !== 'TooLarge') {
      inspection.tolerate(read, 'note', 'nodeadm may not be able to read this NodeConfig');
    }
    return;
  }
  const reporter = new Reporter(read.text, inspection);
  const { root } = read;
  const misplaced = ['cluster', 'kubelet', 'containerd', 'instance'];
  const keys =
    root.kind === 'mapping' ? Array.from(root.entries.values(), ({ key }) => key.value.toLowerCase()) : [];
  if (keys.some((key) => misplaced.includes(key))) {
    reporter.warn(
      root,
      'this NodeConfig has lost its shape, so nodeadm does not find its settings; write apiVersion, kind and spec at the top, and indent cluster and the rest under spec',
    );
    return;
  }
  const consumer = { name: 'nodeadm', failure: 'nodeadm cannot use it', topLevel: nodeConfig.mapping };
  new Validator(reporter, consumer).check(root, nodeConfig, 'a NodeConfig');
}

/** Configurations that have no header, with what to do about each. */
const FOREIGN_FORMATS: readonly (readonly [signs: RegExp[], detail: string])[] = [
  [
    [/^machine:/m, /^version: *["']?v1alpha1/m],
    'it is a Talos machine config, which is not for cloud-init; set "format: Opaque" to deliver it as it is',
  ],
  [
    [/^(\[{1,2}settings[.\]]|settings\.[\w."-]{1,200} *=)/m],
    `it is Bottlerocket's TOML, which is not for cloud-init; set "format: Opaque" to deliver it as it is`,
  ],
  [
    [
      /^(passwd|storage|systemd|networkd):\s*\n\s+(users|groups|files|filesystems|directories|links|disks|units):|^ignition:\s*\n\s+version:/m,
    ],
    'it is a Container Linux Config or Ignition in YAML, which no machine reads; transpile it with butane, and deliver the Ignition that this prints',
  ],
  [
    [/^apiVersion: *["']?node\.eks\.aws\//m],
    `it is an EKS NodeConfig; put it in a MIME part of type ${NODE_CONFIG}, or set "format: Opaque" to deliver it alone`,
  ],
];

export function foreignFormatAdvice(value: string): string | undefined {
  return FOREIGN_FORMATS.find(([signs]) => signs.every((sign) => sign.test(value)))?.[1];
}
