import { expect, test } from '@jest/globals';
import { describeThrown } from '../../src/server/log.js';

function thrownBy(step: () => unknown): unknown {
  try {
    return step();
  } catch (error) {
    return error;
  }
}

function reworded(first: string, then: string): Error {
  const error = new Error(first);
  expect(error.stack).toContain(first);
  return Object.assign(error, { message: then });
}

test.each([
  ['Error', new Error('canary')],
  ['Error', new Error('')],
  ['RangeError', new RangeError('one line\n    at canary (file.js:1:1)\ncanary')],
  ['Error', new Error('wrapped', { cause: new Error('canary') })],
  ['SyntaxError', thrownBy(() => JSON.parse('password:\n canary'))],
])('an error gives its class, %s, and its frames, but no message', (name, error) => {
  const described = describeThrown(error);
  expect(described.class).toBe(name);
  expect(described.frames.join('\n')).toMatch(/^at .*log\.test\.ts/m);
  expect(JSON.stringify(described)).not.toContain('canary');
});

test.each([
  ['one\n    at canary (file.js:1:1)', 'another'],
  ['one\ncanary', 'one'],
])('an error whose stack holds an earlier message gives no frames', (first, then) => {
  expect(describeThrown(reworded(first, then)).frames).toEqual([]);
});

test('of anything else, only the type is given', () => {
  expect(describeThrown('canary')).toEqual({ class: 'string', frames: [] });
  expect(describeThrown({ stack: '\n    at canary' })).toEqual({ class: 'object', frames: [] });
});
