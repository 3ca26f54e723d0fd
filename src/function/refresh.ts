// How a reader learns that an XR's conditions are newer than something that the reader has done.
//
// Crossplane may call the function a minute after an edit or an approval, and until then the conditions describe the
// past. So the reader puts a new word in an annotation, and waits for the function to repeat it. Crossplane writes
// all conditions together, after it has applied the resources, so what comes with the word is no older than the word.
import type { Composite } from '../model/composite.js';
import { API_GROUP } from '../model/names.js';
import { annotationOf } from '../model/object.js';
import type { Condition } from './protocol.js';

export const REFRESH_ANNOTATION = `${API_GROUP}/refresh`;
export const REFRESHED_CONDITION = 'UserDataRefreshed';

/** A tenant writes the annotation, and every copy of the XR stores the answer, so it is one short word. */
const WORD = /^[\w.:-]{1,64}$/;

/** Nothing unless somebody has asked, because every write to an XR costs a reconcile. */
export function refreshedCondition({ body }: Composite): Condition[] {
  const word = annotationOf(body, REFRESH_ANNOTATION) ?? '';
  return WORD.test(word)
    ? [{ type: REFRESHED_CONDITION, status: 'True', reason: 'Requested', message: word }]
    : [];
}
