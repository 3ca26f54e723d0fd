import type { HookStep } from '../../input/index.js';
import type { Composite } from '../../model/composite.js';
import { API_GROUP, composedName, digest } from '../../model/names.js';
import { annotationOf, labelOf, nameOf } from '../../model/object.js';
import type { Data, Edit, Value } from '../../model/value.js';
import type { Ticket } from './ticket.js';

const COMPOSITE = `${API_GROUP}/composite`;
const MACHINE = `${API_GROUP}/machine`;
const STEP = `${API_GROUP}/step`;
const DONE = `${API_GROUP}/done`;

/** How far one hook has come. A hook that has no object yet is `Running` too, once its `body` is known. */
export type HookRun = { readonly step: HookStep; readonly name: string; readonly kind: string } & (
  | {
      readonly progress: 'Running' | 'Succeeded' | 'Failed';
      readonly body: Data;
      readonly verdict?: string | undefined;
    }
  | Unfilled
);

/** A placeholder cannot be filled in. `field` names it, and never gives its value. */
export interface Unfilled {
  readonly progress: 'AwaitingField' | 'UnsafeField';
  readonly field: string;
}

export type Attempt = Pick<Ticket, 'ticketUid' | 'attempt'>;

/** The machine that an observed resource is a hook of, if it is one. A label could not hold every name. */
export function machineOfHook(object: Value): string | undefined {
  return labelOf(object, STEP) === undefined ? undefined : annotationOf(object, MACHINE);
}

export const stepOfHook = (object: Value): HookStep =>
  labelOf(object, STEP) === 'drain' ? 'drain' : 'verify';

/** Whether a person has said that the hook's work is done. */
export const isMarkedDone = (object: Value) => annotationOf(object, DONE) === 'true';

/** Each attempt's hook has a name of its own, so that no earlier success counts again. */
export function hookName(step: HookStep, machine: string, { ticketUid = '', attempt = '' }: Attempt): string {
  return composedName(`${step}-${machine}`, digest(step, ticketUid, attempt));
}

/** What people select a hook by, and what the function recognises it by. */
export function hookMarks(step: HookStep, machine: string, composite: Composite): Edit[] {
  const labels = { [COMPOSITE]: asLabel(nameOf(composite.body)), [MACHINE]: asLabel(machine), [STEP]: step };
  return [
    ...Object.entries(labels).map(([key, value]) => ({ path: ['metadata', 'labels', key], value })),
    { path: ['metadata', 'annotations', MACHINE], value: machine },
  ];
}

function asLabel(text: string): string {
  return text
    .replace(/[^\w.-]/g, '-')
    .slice(0, 63)
    .replace(/^[_.-]+|[_.-]+$/g, '');
}
