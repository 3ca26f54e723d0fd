import { basename } from 'node:path';
import { hasHeader, resemblesUserData } from '../../content/checks/missing-header.js';
import { foreignFormatAdvice } from '../../content/checks/other-agents.js';
import { looksLikeNetworkData } from '../../content/index.js';
import { decodeUtf8 } from '../../model/bytes.js';
import type { Channel } from '../../model/channel.js';
import { API_GROUP } from '../../model/names.js';
import { apiVersionOf, groupOf, kindOf } from '../../model/object.js';
import { type File, MAX_FILE_BYTES } from '../files.js';
import { isKubernetesObject, type Manifest, parseManifests } from '../manifests.js';
import { findInExternalSecret } from './external-secret.js';
import { findInComposition, findInInput } from './input.js';
import { channelNamed, findInKeys } from './keys.js';
import { combine, diagnosticAt, type FileDiagnostic, type Findings } from './source.js';

const START = { line: 1, column: 1 };

/** These quote user data and manifests, and may be named after them, but are neither. */
const PROSE_OR_CODE = /\.(md|rst|adoc|html|tf|go|[jt]s)$/i;
const MANIFEST_NAME = /\.(ya?ml|json)$/i;
/** A script, a config for Ignition, or a bare name in lower case, which leaves out Makefile and LICENSE. */
const USER_DATA_NAME = /\.(sh|ps1|ign|bu)$|^[^A-Z.]+$/;
/** Keys that give away a cloud-config whose header was forgotten. */
const CLOUD_CONFIG_KEY =
  /^(runcmd|bootcmd|write_files|ssh_authorized_keys|ssh_pwauth|chpasswd|package_update):/m;

/**
 * Finds what there is to check in one file. With `mayBeUnrelated`, as in a folder, a file that does not look
 * like user data holds nothing. Otherwise it is taken for user data, and its lack of a header is an error.
 */
export function findInFile(file: File, chosenKeys: readonly string[], mayBeUnrelated: boolean): Findings {
  if (mayBeUnrelated && (file.size > MAX_FILE_BYTES || PROSE_OR_CODE.test(file.name))) return {};
  const bytes = file.read();
  const name = basename(file.name);
  const text = decodeUtf8(bytes)?.replace(/^\uFEFF/, '');
  const whole = (channel: Channel) => ({
    sources: [{ bytes, channel, locate: (all: readonly FileDiagnostic[]) => [...all] }],
  });
  const hasTellingName = !mayBeUnrelated || channelNamed(name) !== undefined || USER_DATA_NAME.test(name);
  // The content checks unpack gzip, and report a file that was saved in another encoding.
  if (text === undefined) return hasTellingName || MANIFEST_NAME.test(name) ? whole('userData') : {};
  // People often begin network data with this header, which is only a comment there.
  if (text.startsWith('#cloud-config') && channelNamed(name) === 'networkData') return whole('networkData');
  // User data may quote a manifest, so its header decides first.
  if (hasHeader(text)) return whole('userData');

  if (/^\s{0,8}"?sops"? ?:/m.test(text) && text.includes('ENC[')) {
    return diagnosticAt(
      START,
      'note',
      'skipped, because SOPS has encrypted it; to check it, pipe in the output of sops decrypt',
    );
  }

  const isRelated = hasTellingName || resemblesUserData(bytes) || CLOUD_CONFIG_KEY.test(text);
  if (text.includes('apiVersion') && (isRelated || MANIFEST_NAME.test(name))) {
    const found = findInManifests(text, chosenKeys, mayBeUnrelated);
    if (found) return found;
  }
  if (looksLikeNetworkData(bytes) && (isRelated || MANIFEST_NAME.test(name))) return whole('networkData');
  return isRelated ? whole(channelNamed(name) ?? 'userData') : {};
}

/** Undefined if the text holds no Kubernetes object after all. */
function findInManifests(
  text: string,
  chosenKeys: readonly string[],
  mayBeUnrelated: boolean,
): Findings | undefined {
  const { manifests, errors } = parseManifests(text);
  if (errors.length === 0 && !manifests.some(({ object }) => isKubernetesObject(object))) return undefined;
  if (mayBeUnrelated && errors.length > 0 && /\{\{-|\{\{ *(\.Values|\.Release|include )/.test(text)) {
    return diagnosticAt(
      START,
      'note',
      'skipped, because it is a Helm template; to check it, pipe in the output of helm template',
    );
  }

  const found = combine([
    ...errors.map((error) => diagnosticAt(error, 'error', error.message)),
    ...manifests.map((manifest) => findInObject(manifest, chosenKeys)),
  ]);
  if (mayBeUnrelated || found.sources.length + found.inputs + found.diagnostics.length > 0) return found;
  // Some user data, such as an EKS NodeConfig, is written as a Kubernetes object.
  if (foreignFormatAdvice(text) !== undefined) return undefined;
  const message =
    'nothing was checked, because this file has no function input, and no key of a Secret or ConfigMap was chosen; name one with --key';
  return diagnosticAt(START, 'warning', message);
}

function findInObject(manifest: Manifest, chosenKeys: readonly string[]): Findings {
  const { object } = manifest;
  const [group, kind] = [groupOf(object), kindOf(object)];
  if (apiVersionOf(object) === 'v1' && (kind === 'Secret' || kind === 'ConfigMap')) {
    return findInKeys(manifest, kind, chosenKeys);
  }
  if (group === API_GROUP) return findInInput(manifest, []);
  if (group === 'apiextensions.crossplane.io') return findInComposition(manifest);
  if (group === 'external-secrets.io') return findInExternalSecret(manifest, chosenKeys);
  return {};
}
