import type { Value } from '../../model/value.js';
import { readFiles, type File } from '../files.js';
import { isKubernetesObject, type ManifestError, parseManifests } from '../manifests.js';
import { UsageError } from '../usage-error.js';

/** The Kubernetes objects in YAML or JSON files. */
export function readDocuments(paths: readonly string[]): Value[] {
  return readFiles(paths, (name) => /\.(ya?ml|json)$/i.test(name)).flatMap(objectsIn);
}

function objectsIn(file: File): Value[] {
  const refusal = ({ line, column, message }: ManifestError) =>
    new UsageError(`${file.name}:${line}:${column}: ${message}`);
  const { manifests, errors } = parseManifests(decode(file));
  if (errors[0]) throw refusal(errors[0]);
  const stranger = manifests.find((manifest) => !isKubernetesObject(manifest));
  if (stranger) {
    throw refusal({
      ...stranger.spot([]),
      message: 'not a Kubernetes object: it needs apiVersion and kind. For a user data file, use check',
    });
  }
  return manifests.map(({ object }) => object);
}

function decode({ name, bytes }: File): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${name} is not UTF-8. Save it as UTF-8.`);
  }
}
