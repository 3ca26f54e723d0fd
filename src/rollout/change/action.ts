import type { ReadableAnnotations } from '../store/annotations.js';

/** What this response does with one machine. */
export type MachineAction =
  /** Leave it out of the desired state. Crossplane then deletes it, or does not create it. */
  | { readonly type: 'Omit' }
  /**
   * Keep its user data as observed, which is none if it is not observed. Without `annotations`, those stay as observed too. With `withoutImage`,
   * its controller wipes it: see `Kind.reprovision`.
   */
  | {
      readonly type: 'Hold';
      readonly annotations?: ReadableAnnotations | undefined;
      readonly withoutImage?: boolean;
    }
  /** Give it the desired content. `fallback` is done instead while its composed Secret does not exist. */
  | { readonly type: 'Write'; readonly annotations: ReadableAnnotations; readonly fallback: MachineAction };

export const OMIT: MachineAction = { type: 'Omit' };

export const hold = (annotations?: ReadableAnnotations): MachineAction => ({ type: 'Hold', annotations });

export function withoutImage(action: MachineAction): MachineAction {
  const annotations = action.type === 'Hold' ? action.annotations : undefined;
  return { type: 'Hold', annotations, withoutImage: true };
}
