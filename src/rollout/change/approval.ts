import type { Entry } from '../../input/index.js';
import type { Composite } from '../../model/composite.js';
import { onceFor } from '../../model/once.js';
import { APPROVE_ANNOTATION, digest, SKIP_WAVES_ANNOTATION } from '../../model/names.js';
import { annotationOf, groupOf, kindOf, nameOf } from '../../model/object.js';
import { isSet } from '../../model/value.js';
import type { DesiredContent } from '../machine.js';

export interface Approval {
  /** The token of exactly this change, from the installed hash to the desired one. */
  readonly token: string;
  readonly granted: boolean;
  /** The source tokens that would together approve it instead. */
  readonly sourceTokens: readonly string[];
}

interface Approvable {
  readonly installed: string | undefined;
  readonly desired: Pick<DesiredContent, 'hash' | 'content'>;
  readonly sourceTokens?: readonly string[] | undefined;
}

/** A tenant writes these annotations. This holds a token for each of more machines than fit in one XR. */
const MAX_ANNOTATION_LENGTH = 65_536;

const isTooLong = ({ body }: Composite, annotation: string) =>
  (annotationOf(body, annotation)?.length ?? 0) > MAX_ANNOTATION_LENGTH;

const tokensIn = (annotation: string) =>
  onceFor((composite: Composite) => {
    const text = isTooLong(composite, annotation) ? '' : annotationOf(composite.body, annotation);
    return new Set(text?.split(',').map((token) => token.trim()));
  });

const approvedOn = tokensIn(APPROVE_ANNOTATION);
const approvedBy = onceFor((entry: Entry) => new Set(entry.approve));

/** The tokens of the changes that need not wait for earlier waves. */
export const urgentOn = tokensIn(SKIP_WAVES_ANNOTATION);

export function approvalProblem(composite: Composite): string | undefined {
  const annotation = [APPROVE_ANNOTATION, SKIP_WAVES_ANNOTATION].find((it) => isTooLong(composite, it));
  return (
    annotation &&
    `The annotation ${annotation} is ignored, because it is longer than ${MAX_ANNOTATION_LENGTH} characters. Remove the tokens of changes that have been made.`
  );
}

export const tokenOf = (installed: string | undefined, hash: string) => digest(installed ?? '', hash);

/** A token depends on the change alone, so one token approves the same change on any number of machines. */
export function approvalFor(
  { installed, desired, sourceTokens = [] }: Approvable,
  entry: Entry,
  composite: Composite,
): Approval {
  const token = tokenOf(installed, desired.hash);
  const isGiven = (it: string) => approvedOn(composite).has(it) || approvedBy(entry).has(it);
  const hasSourceTokens = sourceTokens.length > 0 && sourceTokens.every(isGiven);
  // A token that was given for two `v1` hashes still counts.
  const granted = isGiven(token) || isGiven(tokenOf(installed, desired.content.hash)) || hasSourceTokens;
  return { token, sourceTokens, granted };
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
