import type { Entry } from '../../input/index.js';
import type { Composite } from '../../model/composite.js';
import { onceFor } from '../../model/once.js';
import { APPROVE_ANNOTATION, digest } from '../../model/names.js';
import { annotationOf, groupOf, kindOf, nameOf } from '../../model/object.js';
import { isSet } from '../../model/value.js';

export interface Approval {
  /** The token of exactly this change, from the installed hash to the desired one. */
  readonly token: string;
  readonly granted: boolean;
  /** The source tokens that would together approve it instead. */
  readonly sourceTokens: readonly string[];
}

export interface Change {
  readonly installed: string | undefined;
  readonly desired: string;
  readonly sourceTokens?: readonly string[] | undefined;
}

/** A tenant writes the annotation. This holds a token for each of more machines than fit in one XR. */
const MAX_ANNOTATION_LENGTH = 65_536;

const annotationOn = ({ body }: Composite) => annotationOf(body, APPROVE_ANNOTATION) ?? '';

const tokensOn = onceFor((composite: Composite) => {
  const tokens = approvalProblem(composite) ? [] : annotationOn(composite).split(',');
  return new Set(tokens.map((token) => token.trim()));
});

const tokensIn = onceFor((entry: Entry) => new Set(entry.approve));

export function approvalProblem(composite: Composite): string | undefined {
  return annotationOn(composite).length > MAX_ANNOTATION_LENGTH
    ? `The approve annotation is ignored, because it is longer than ${MAX_ANNOTATION_LENGTH} characters. Remove the tokens of changes that have been made.`
    : undefined;
}

/** A token depends on the change alone, so one token approves the same change on any number of machines. */
export function approvalFor(
  { installed, desired, sourceTokens = [] }: Change,
  entry: Entry,
  composite: Composite,
): Approval {
  const token = digest(installed ?? '', desired);
  const isGiven = (it: string) => tokensOn(composite).has(it) || tokensIn(entry).has(it);
  const hasSourceTokens = sourceTokens.length > 0 && sourceTokens.every(isGiven);
  return { token, sourceTokens, granted: isGiven(token) || hasSourceTokens };
}

/**
 * The command that approves every change that awaits approval, or undefined if none does. It lists the
 * tokens of changes that are already approved too, because it replaces the whole annotation.
 */
export function approvalCommand(
  machines: readonly { readonly approval: Approval | undefined }[],
  { body, namespace }: Composite,
): string | undefined {
  const approvals = machines.flatMap(({ approval }) => approval ?? []);
  if (approvals.every(({ granted }) => granted)) return undefined;
  // A claim's annotations overwrite its XR's.
  const claim = body.at(['spec', 'claimRef']);
  const target = isSet(claim)
    ? { object: claim, name: claim.at(['name']).text(), namespace: claim.at(['namespace']).text() }
    : { object: body, name: nameOf(body), namespace };
  const resource = `${kindOf(target.object).toLowerCase()}.${groupOf(target.object)}/${target.name ?? ''}`;
  const scope = target.namespace === undefined ? '' : ` -n ${target.namespace}`;
  const tokens = [...new Set(approvals.map(({ token }) => token))].sort();
  return `kubectl annotate --overwrite${scope} ${resource} ${APPROVE_ANNOTATION}=${tokens.join(',')}`;
}
