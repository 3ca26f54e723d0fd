import type { Marks } from './marks.js';

/** The reasons of UserDataCurrent. With several machines, the first that applies is reported. */
export const CURRENT_REASONS = {
  Blocked: 'False',
  Replacing: 'False',
  AwaitingApproval: 'False',
  AwaitingWindow: 'False',
  AwaitingTurn: 'False',
  ReinstallRequired: 'False',
  SourceUnavailable: 'Unknown',
  Ignored: 'True',
  UpToDate: 'True',
} as const;

export interface Finding {
  readonly reason: keyof typeof CURRENT_REASONS;
  readonly message: string;
}

/** What happens to one machine in this response. */
export type Decision =
  /** Leave it out of the desired state: it is not created, or it is deleted. */
  | { readonly action: 'omit' }
  /** Keep its user data fields as observed. Without marks, those stay as observed too. */
  | { readonly action: 'hold'; readonly marks?: Marks }
  /** Give it the wanted content. `otherwise` stands in while its Secret cannot be had. */
  | { readonly action: 'write'; readonly marks: Marks; readonly otherwise: Decision };

export const OMIT: Decision = { action: 'omit' };
