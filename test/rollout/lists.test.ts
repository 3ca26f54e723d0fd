// What an XR learns from a list is worked out once, and is carried to the reconcile's next call.
import { expect, test } from '@jest/globals';
import * as z from 'zod';
import { jsonValue } from '../../src/model/json-value.js';
import { Lists } from '../../src/rollout/fleet/lists.js';

function listsWith(fetched: string[], remembered?: object) {
  const [required, asked] = [[], []];
  const fetcher = {
    answerTo: ({ kind }) => (fetched.includes(kind) ? [kind] : undefined),
    require: ({ kind }) => required.push(kind),
  };
  const lists = new Lists(fetcher, jsonValue(remembered));
  const selectors = [{ kind: 'ConfigMap' }, { kind: 'Secret' }];
  const answer = (...found) => (asked.push(found), found.join());
  return {
    lists,
    required,
    asked,
    ask: () => lists.ask({ name: 'both', selectors, schema: z.string(), answer }),
  };
}

test('a question that many machines ask is answered once', () => {
  const { lists, required, asked, ask } = listsWith(['ConfigMap', 'Secret']);
  expect([ask(), ask()]).toEqual(['ConfigMap,Secret', 'ConfigMap,Secret']);
  expect({ required, asked: asked.length }).toEqual({ required: [], asked: 1 });
  expect(lists.toRemember()).toStrictEqual({ both: 'ConfigMap,Secret' });
});

test('there is no answer until every list has been fetched', () => {
  const { lists, required, ask } = listsWith(['ConfigMap']);
  expect(ask()).toBeUndefined();
  expect(required).toEqual(['ConfigMap', 'Secret']);
  expect(lists.toRemember()).toStrictEqual({});
});

test('an answer from the previous call requires nothing, so that the lists are not watched', () => {
  const { required, ask } = listsWith([], { both: 'earlier' });
  expect(ask()).toBe('earlier');
  expect(required).toEqual([]);
});
