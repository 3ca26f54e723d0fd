// The conditions of an XR that need a person, and the commands that help with them.
import { CURRENT_CONDITION, READY_CONDITION, STALLED_CONDITION } from '../../model/names.js';
import { groupOf, kindOf, namespaceOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { typeOf } from '../composed.js';
import { shellWord } from '../words.js';
import { conditionText, resourceRefsOf } from '../xr.js';
import { type ObjectName, objectName } from './fleet.js';

export interface XrProblem {
  readonly xr: ObjectName;
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string | undefined;
  readonly commands: readonly Advice[];
}

export interface Advice {
  /** Reads on from "To". */
  readonly purpose: string;
  readonly command: string;
}

export function problemsOf(xr: Value): XrProblem[] {
  const problem = (type: string, applies: (status: string, reason: string) => boolean): XrProblem[] => {
    const [status, reason] = [conditionText(xr, type, 'status'), conditionText(xr, type, 'reason')];
    if (!applies(status, reason)) return [];
    // Crossplane's message may quote an object that the API server refused, with its user data. Ours never do.
    const message = type === 'Synced' ? undefined : conditionText(xr, type, 'message');
    const commands = type === STALLED_CONDITION ? hookAdvice(xr, message ?? '') : [];
    return [{ xr: objectName(xr), type, status, reason, message, commands }];
  };
  const stalls = problem(STALLED_CONDITION, (status) => status === 'True');
  return [
    ...problem('Synced', (status) => status === 'False'),
    ...problem(READY_CONDITION, (status) => status === 'False'),
    ...stalls,
    ...problem(
      CURRENT_CONDITION,
      (_, reason) => reason === 'Halted' || (reason === 'Blocked' && stalls.length === 0),
    ),
  ];
}

/** A stall's message names the hook that it waits for, and the XR's references say where that is. */
function hookAdvice(xr: Value, message: string): Advice[] {
  const words = new Set(message.match(/\buserdata-(drain|verify)-[\w-]+/g));
  return resourceRefsOf(xr).flatMap((reference) => {
    const name = reference.at(['name']).text() ?? '';
    if (!words.has(name)) return [];
    const hook = [`${typeOf(reference).toLowerCase()}/${name}`];
    const namespace = reference.at(['namespace']).text() ?? namespaceOf(xr);
    const hasLog = ['batch/Job', '/Pod'].includes(`${groupOf(reference)}/${kindOf(reference)}`);
    return [
      hasLog
        ? { purpose: "read the hook's log", command: kubectlCommand(['logs', ...hook], namespace) }
        : { purpose: 'see the hook', command: kubectlCommand(['describe', ...hook], namespace) },
      { purpose: 'run it again', command: kubectlCommand(['delete', ...hook], namespace) },
    ];
  });
}

/** A command that the reader may paste into a shell. */
export function kubectlCommand(words: readonly string[], namespace: string | undefined): string {
  return ['kubectl', ...words, ...(namespace ? ['-n', namespace] : [])].map(shellWord).join(' ');
}
