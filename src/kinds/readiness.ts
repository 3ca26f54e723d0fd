// Words for why a machine is not ready. A controller's messages may quote user data, so only single words are repeated.
import { conditionOf } from '../model/object.js';
import type { Value } from '../model/value.js';
import type { Kind } from './kind.js';

export type Readiness = Required<Pick<Kind, 'ready' | 'trouble'>>;

const wordIn = (value: Value) => /^[a-z][\w-]{0,59}$/i.exec(value.text() ?? '')?.[0];

/** Such as "powerState is error". */
export function stateClause(name: string, state: Value): string | undefined {
  const word = wordIn(state);
  return word && `${name} is ${word}`;
}

/** Such as "Synced is False, with the reason ReconcileError". */
export function falseCondition(observed: Value, type: string): string | undefined {
  const condition = conditionOf(observed, type);
  if (condition?.at(['status']).text() !== 'False') return undefined;
  const reason = wordIn(condition.at(['reason']));
  return `${type} is False${reason ? `, with the reason ${reason}` : ''}`;
}
