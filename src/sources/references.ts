import type { Part } from '../input/index.js';
import type { ObjectReference } from './declarations.js';

/** The Secret or ConfigMap that a part or value of the input names. */
export function referenceIn({
  secretRef,
  configMapRef,
}: Pick<Part, 'secretRef' | 'configMapRef'>): ObjectReference | undefined {
  if (secretRef) return { ...secretRef, kind: 'Secret' };
  return configMapRef && { ...configMapRef, kind: 'ConfigMap' };
}
