import { describe, expect, test } from '@jest/globals';
import { Problem } from '../../src/model/problem.js';
import { MAX_BODY_DEPTH } from '../../src/model/value.js';
import { applyEdits, MalformedRequest, valueOf } from '../../src/server/wire/index.js';
import { spliced, view } from './messages.js';
import { entry, field } from './reference.js';

const text = (key: string, value: string) => entry(1, key, field(3, value));

function nested(levels: number): Buffer {
  let struct = text('leaf', 'x');
  for (let level = 1; level < levels; level++) struct = entry(1, 'a', field(5, struct));
  return struct;
}

describe('reading', () => {
  test('__proto__ and constructor are ordinary keys', () => {
    const value = view(text('__proto__', 'x'));
    expect(value.keys()).toEqual(['__proto__']);
    expect(value.at(['__proto__']).text()).toBe('x');
    expect(value.at(['constructor']).type).toBe('absent');
    expect(JSON.stringify(value.json())).toBe('{"__proto__":"x"}');
    expect(JSON.stringify(valueOf(value.json()).json())).toBe('{"__proto__":"x"}');
  });

  test('a leading BOM is kept, in a key and in a string', () => {
    const value = view(text('\ufeffa', '\ufeffb'));
    expect(value.json()).toEqual({ '\ufeffa': '\ufeffb' });
    expect(value.at(['\ufeffa']).text()).toBe('\ufeffb');
  });

  test('the last of two entries with one key wins', () => {
    const value = view(Buffer.concat([text('a', 'first'), text('a', 'last')]));
    expect([value.keys(), value.at(['a']).text(), value.json()]).toEqual([['a'], 'last', { a: 'last' }]);
  });

  test.each([3, 32, 33, 1000])('every key of an object of %i is found, in any order', (size) => {
    const keys = Array.from({ length: size }, (_, index) => String(index)).reverse();
    const value = view(
      Buffer.concat([text('0', 'superseded'), ...keys.slice(1).map((key) => text(key, key))]),
    );
    expect(keys.map((key) => value.at([key]).text())).toEqual([undefined, ...keys.slice(1)]);
  });

  test('an entry with no value is null, and one with no key has the empty key', () => {
    const struct = Buffer.concat([field(1, field(1, 'a')), field(1, field(2, field(3, 'x')))]);
    expect(view(struct).json()).toEqual({ a: null, '': 'x' });
  });

  test('a place of another type has no keys, items or text', () => {
    const value = valueOf({ list: ['x'], text: 'x' });
    expect([value.items(), value.text(), value.at(['list']).keys()]).toEqual([[], undefined, []]);
    expect([value.at(['list', '0']).type, value.at(['text', 0]).type]).toEqual(['absent', 'absent']);
  });

  test('json() reads up to the depth limit, and names it beyond', () => {
    expect(JSON.stringify(view(nested(MAX_BODY_DEPTH)).json())).toContain('"leaf":"x"');
    const tooDeep = () => view(nested(MAX_BODY_DEPTH + 1)).json();
    expect(tooDeep).toThrow(Problem);
    expect(tooDeep).toThrow('limit of 200 levels');
  });

  test('a value in two halves is refused, not read in part', () => {
    const halves = [field(5, text('a', 'x')), field(5, text('b', 'y'))];
    expect(() => view(entry(1, 'key', ...halves)).at(['key'])).toThrow(MalformedRequest);
  });
});

describe('editing', () => {
  test('what lies beside an edit is not read, however deep or broken', () => {
    const others = Buffer.concat([
      entry(1, 'deep', field(5, nested(3000))),
      entry(1, 'broken', Buffer.of(0xff)),
    ]);
    const result = spliced(others, [{ path: ['a'], value: 'x' }]);
    expect(result.equals(Buffer.concat([others, text('a', 'x')]))).toBe(true);
  });

  test('a Value is copied without being read', () => {
    const deep = nested(MAX_BODY_DEPTH + 1);
    const result = spliced(Buffer.of(), [{ path: ['copy'], value: view(deep) }]);
    expect(result).toEqual(entry(1, 'copy', field(5, deep)));
  });

  test('a changed key keeps its place, and its double goes', () => {
    const struct = Buffer.concat([text('a', '1'), text('b', '2'), text('a', '3')]);
    expect(spliced(struct, [{ path: ['a'], value: 'x' }])).toEqual(
      Buffer.concat([text('a', 'x'), text('b', '2')]),
    );
  });

  test('__proto__ is an ordinary step of a path', () => {
    const result = applyEdits(valueOf({}), [{ path: ['__proto__', 'polluted'], value: true }]);
    expect(JSON.stringify(result.json())).toBe('{"__proto__":{"polluted":true}}');
    expect({}).not.toHaveProperty('polluted');
  });

  test('an undefined or absent field is left out, and a removal makes nothing', () => {
    const absent = valueOf(undefined);
    const result = applyEdits(valueOf({ gone: 1 }), [
      { path: ['a'], value: { kept: null, unset: undefined, absent } },
      { path: ['gone'], value: absent },
      { path: ['never', 'made'], value: undefined },
    ]);
    expect(result.json()).toEqual({ a: { kept: null } });
    expect(result.at(['a']).keys()).toEqual(['kept']);
  });

  test('half of a surrogate pair is written as a replacement character', () => {
    expect(valueOf('a\ud800').text()).toBe('a\ufffd');
  });

  test('an empty path is the whole document', () => {
    const edits = [
      { path: [], value: { a: 1 } },
      { path: ['b'], value: 2 },
    ];
    expect(applyEdits(valueOf({ old: 0 }), edits).json()).toEqual({ a: 1, b: 2 });
    expect(() => spliced(Buffer.of(), [{ path: [], value: 'text' }])).toThrow('must be an object');
  });
});
