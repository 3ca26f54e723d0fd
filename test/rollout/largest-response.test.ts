// The estimate of a rollout's largest response. test/function/response-size.test.ts holds it to real responses.
import { expect, test } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { blockIfTooLarge, largestResponse } from '../../src/rollout/change/response-size.js';

const [OLD, NEW] = [30_000, 60_000];
/** As a Secret holds them. */
const [OLD_SECRET, NEW_SECRET] = [OLD + 500, (NEW / 3) * 4 + 500];
const [BASE, MACHINE, TURN] = [32 * 1024, 900, 2004];
const text = (bytes: number) => 'x'.repeat(bytes);
const secret = (bytes: number, hash: string, used: boolean) => ({ data: jsonValue(text(bytes)), hash, used });

function planned({ inSecret = false, changes = true, bytes = NEW, machine = {}, ...entry } = {}) {
  return {
    plan: changes ? { unchanged: 'held', changed: ['boot'] } : {},
    machine: {
      name: inSecret ? 'with a Secret' : 'inline',
      kind: { secretKeys: inSecret ? {} : undefined, layout: () => ({ fields: [{ path: ['userData'] }] }) },
      entry: { onChange: 'Replace', maxUnavailable: 1, ...entry },
      body: jsonValue({}),
      observed: jsonValue(inSecret ? {} : { userData: text(OLD) }),
      desired: {
        status: 'Resolved',
        content: { hash: 'new', payloads: { userData: { bytes: text(bytes) } } },
      },
      ...machine,
    },
  };
}

const contextWith = (secrets = [secret(OLD, 'old', true)], more = {}) => ({
  passThroughBytes: 0,
  own: { secrets: new Map([['with a Secret', secrets]]) },
  ...more,
});

const inSecret = true;
const hooks = { drain: text(1000) };

test.each([
  ['a machine that stays has its old content', [{ changes: false, maxUnavailable: 9 }], OLD],
  ['a new one its new', [{ changes: false, machine: { observed: undefined } }], NEW + TURN],
  ['a replaced one the larger of the two', [{}], NEW + TURN],
  ['an inline one too, under any onChange', [{ onChange: 'Update' }], NEW + TURN],
  [
    'what an earlier step wrote makes way',
    [{ machine: { body: jsonValue({ userData: text(100) }) } }],
    NEW + TURN - 100,
  ],
  ['a turn has its hooks', [{ hooks }], NEW + 2000 + 2 * JSON.stringify(hooks).length],
  [
    'CreateFirst has both machines',
    [{ strategy: 'CreateFirst', machine: { body: jsonValue(text(70)) } }],
    NEW + OLD + TURN + MACHINE + 70,
  ],
  ['Replace has both Secrets', [{ inSecret }], NEW_SECRET + OLD_SECRET + TURN],
  ['and so has Reinstall', [{ inSecret, onChange: 'Reinstall' }], NEW_SECRET + OLD_SECRET + TURN],
  [
    'with no turns, every machine has both',
    Array(2).fill({ inSecret, onChange: 'Update' }),
    2 * (NEW_SECRET + OLD_SECRET),
  ],
  [
    'only the largest turns count',
    [{}, { inSecret }, {}, { changes: false, maxUnavailable: 9 }],
    2 * NEW + OLD + NEW_SECRET + OLD_SECRET + TURN,
  ],
  ['as many as may be under way', [{ maxUnavailable: 3 }, {}, { changes: false }], 2 * (NEW + TURN) + OLD],
])('%s', (_, machines, bytes) => {
  expect(largestResponse(machines.map(planned), contextWith())).toBe(
    BASE + machines.length * MACHINE + bytes,
  );
});

test('a Secret that has been prepared is not counted twice, and any other is', () => {
  const withSecret = (other) =>
    largestResponse([planned({ inSecret })], contextWith([secret(OLD, 'old', true), other]));
  const alone = largestResponse([planned({ inSecret })], contextWith());
  expect(
    [secret(10, 'new', false), secret(10, 'new', true), secret(10, 'other', false)].map(withSecret),
  ).toEqual([alone, alone + 510, alone + 510]);
});

test('a change is blocked one byte past the limit, with the kept copy counted, and other machines go on', () => {
  const machines = [planned(), planned({ changes: false })];
  const room = 4 * 2 ** 20 - largestResponse(machines, contextWith());
  const plansWith = (bytes: number) => {
    const own = { ...contextWith().own, kept: jsonValue({ data: text(100) }) };
    return blockIfTooLarge(machines, { own, passThroughBytes: bytes - 100 }).map(({ plan }) => plan);
  };
  expect(plansWith(room)).toEqual(machines.map(({ plan }) => plan));
  expect(plansWith(room + 1)).toEqual([
    { action: 'held', status: { state: 'TooLarge', bytes: 4 * 2 ** 20 + 1 }, changed: ['boot'] },
    {},
  ]);
});
