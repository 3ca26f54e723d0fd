import { manifestOf } from '../kinds/index.js';
import { groupOf } from '../model/object.js';
import type { Machine } from '../sources/index.js';

/** `Kind.group`, as `match.kinds` takes it. */
export const qualifiedKind = ({ kind, body }: Machine) => `${kind.kind}.${groupOf(manifestOf(body))}`;
