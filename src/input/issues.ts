import type * as z from 'zod';
import { formatFieldPath } from '../model/field-path.js';
import type { Path } from '../model/value.js';

const MAX_ISSUES = 10;
const MAX_PATH_LENGTH = 200;

const TYPE_NAMES: Record<string, string> = {
  string: 'a string (quote it)',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  array: 'a list',
  object: 'an object',
  record: 'a map',
};

/** Names each faulty field by its path, and never quotes a value, which could be content. */
export function describeIssues(error: z.ZodError, base: Path): string {
  const lines = error.issues.flatMap((issue) => {
    const at = (...more: string[]) =>
      formatFieldPath([...base, ...(issue.path as Path), ...more]).slice(0, MAX_PATH_LENGTH) || 'the input';
    return issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `${at(key)} is an unknown field`)
      : `${at()} ${complaint(issue)}`;
  });
  const more = lines.length > MAX_ISSUES ? `; and ${lines.length - MAX_ISSUES} more` : '';
  return lines.slice(0, MAX_ISSUES).join('; ') + more;
}

function complaint(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined
        ? 'is required'
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${issue.values.map(String).join(' or ')}`;
    case 'invalid_key':
      return issue.issues.map((inner) => inner.message).join(', ');
    case 'too_small':
      return issue.origin === 'number' ? `must be at least ${Number(issue.minimum)}` : 'must not be empty';
    default:
      return issue.message;
  }
}
