import { asBuffer } from '../model/bytes.js';
import type { Agent } from '../model/recipe.js';
import { isWindowsConfig, isWindowsScript } from './checks/other-agents.js';
import { detectExactFormat, detectType, isEc2LaunchConfig, mentionsMime } from './formats.js';
import { type Part, unarchived } from './part.js';
import type { CheckedSource } from './source.js';
import { field, isTrue, type YamlNode } from './yaml/nodes.js';

/** Which program in the guest the user data is written for. */
export function agentOf(sources: readonly CheckedSource[]): Agent {
  for (const { content } of sources) {
    if (content.format === 'Ignition') return 'Ignition';
    if (content.format === 'Windows script') return 'Windows';
    if (content.format === 'Opaque') return agentOfOpaque(content.body);
  }
  const isForWindows = (part: Part) =>
    isWindowsScript(part) || (part.config && !part.summary && isWindowsConfig(part.config.root));
  return somePart(sources, isForWindows) ? 'Windows' : 'cloud-init';
}

function agentOfOpaque(body: Uint8Array): Agent {
  const text = asBuffer(body).toString();
  if (isEc2LaunchConfig(text)) return 'Windows';
  const format = detectExactFormat(text);
  if (format !== undefined) return format === 'Ignition' ? format : 'Windows';
  return detectType(text) !== undefined || mentionsMime(body) ? 'cloud-init' : 'Unknown';
}

/** Whether cloud-init may restart the guest. A cloud-config that is not parsed counts if it has such a key. */
export function mayReboot(sources: readonly CheckedSource[]): boolean {
  const namesReboot = (body: Uint8Array) => {
    const text = asBuffer(body).toString('latin1');
    return (
      text.includes('#cloud-config') && /^(?:power_state|(?:package|apt)_reboot_if_required) ?:/m.test(text)
    );
  };
  const reboots = ({ config, body }: Part) => {
    if (!config) return namesReboot(body);
    const isOn = (node: YamlNode | undefined) =>
      node?.kind === 'scalar' && (isTrue(node) || node.type === 'rendered');
    return (
      field(config.root, 'power_state') !== undefined ||
      isOn(field(config.root, 'package_reboot_if_required')) ||
      isOn(field(config.root, 'apt_reboot_if_required'))
    );
  };
  return (
    somePart(sources, reboots) ||
    sources.some(({ content }) => content.format === 'Opaque' && namesReboot(content.body))
  );
}

function somePart(sources: readonly CheckedSource[], test: (part: Part) => unknown): boolean {
  return sources.some(({ content }) => 'parts' in content && unarchived(content.parts).some(test));
}
