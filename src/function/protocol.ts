import type { Data, Edit, Value } from '../model/value.js';
import type { Answers, Requirements } from '../model/requirements.js';

/** What the handler reads of a RunFunctionRequest. */
export interface Request {
  /** Absent when the step has no input. */
  readonly input: Value;
  /** The observed XR. */
  readonly composite: Value;
  /** Composed resources, by composition resource name. */
  readonly observed: ReadonlyMap<string, Value>;
  readonly desired: ReadonlyMap<string, Value>;
  /** The pipeline context, as earlier steps or this step's previous call left it. Absent when there is none. */
  readonly context: Value;
  /** The encoded size of the desired state and the context, which the response carries back. */
  readonly passThroughBytes: number;
  readonly answers: Answers;
  /** The step's credentials: name, then key. */
  readonly credentials: ReadonlyMap<string, ReadonlyMap<string, Uint8Array>>;
  readonly advertisesCapabilities: boolean;
}

/** What becomes of one composed resource. */
export type ResourceChange =
  | { readonly action: 'edit'; readonly edits: readonly Edit[]; readonly notReady?: boolean }
  | { readonly action: 'omit' }
  /** A resource of the function's own, which is marked ready. */
  | { readonly action: 'add'; readonly body: Data; readonly edits?: readonly Edit[] };

/** Set on the XR and its claim. */
export interface Condition {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message: string;
}

/** An event on the XR and its claim. A fatal one stops the pipeline, and reaches the XR alone. */
export interface Result {
  readonly severity: 'Normal' | 'Warning' | 'Fatal';
  readonly reason: string;
  readonly message: string;
}

/** How the response differs from the request. Everything else passes through unchanged. */
export interface Response {
  readonly ttlSeconds: number;
  readonly resources: ReadonlyMap<string, ResourceChange>;
  readonly compositeNotReady: boolean;
  /** Edits to the desired XR. Crossplane applies only its status. */
  readonly compositeEdits?: readonly Edit[];
  /** The desired XR gets the observed XR's connection details, whatever the earlier steps gave it. */
  readonly keepsConnectionDetails?: boolean;
  readonly contextEdits?: readonly Edit[];
  readonly requirements: Requirements;
  readonly conditions: readonly Condition[];
  readonly results: readonly Result[];
}
