// A referee that cannot object would prove nothing. Each blindfold hides one safety rule from the function, by
// changing what it is told, and the referee must then find the harm that the rule is there to prevent.
import { callDirectly, type Call } from '../fake-cluster/calls.js';
import type { Body, PlainRequest } from '../support/wire.js';
import { FIRST_MACHINE, HALT, type Setup } from './setup.js';

interface Blindfold {
  hide: (request: PlainRequest) => Partial<PlainRequest>;
  /** What the referee must then object to. */
  breaks: RegExp;
  /** Whether the rule matters in a seed's world. The search for a violation skips the other seeds. */
  matters: (setup: Setup, faults: string[]) => boolean;
}

const inEveryEntry =
  (change: (entry: Body) => Body): Blindfold['hide'] =>
  ({ input }) => ({
    input: { ...input, machines: input.machines.map((entry: Body) => ({ ...entry, ...change(entry) })) },
  });

const inEveryAnswer =
  (change: (object: Body) => Body[]): Blindfold['hide'] =>
  ({ requiredResources, extraResources }) => {
    const changed = (answers: Record<string, Body[]>) =>
      Object.fromEntries(Object.entries(answers).map(([name, it]) => [name, it.flatMap(change)]));
    return { requiredResources: changed(requiredResources), extraResources: changed(extraResources) };
  };

const withoutAnswers = (isHidden: (object: Body) => boolean) =>
  inEveryAnswer((it) => (isHidden(it) ? [] : [it]));

export const BLINDFOLDS: Record<string, Blindfold> = {
  approval: {
    hide: inEveryEntry(() => ({ approval: 'Automatic' })),
    breaks: /without approval/,
    matters: ({ approval, takesTurns }) => approval === 'Manual' && takesTurns,
  },
  window: {
    hide: inEveryEntry(() => ({ window: undefined })),
    breaks: /outside the window/,
    matters: ({ hasWindow, takesTurns }) => hasWindow && takesTurns,
  },
  after: {
    hide: inEveryEntry(() => ({ after: undefined })),
    breaks: /that goes before it/,
    matters: ({ hasOrder }) => hasOrder,
  },
  budget: {
    hide: inEveryEntry(() => ({ maxUnavailable: 10 })),
    breaks: /more than maxUnavailable/,
    matters: ({ takesTurns, budget }) => takesTurns && budget === 'Fleet',
  },
  drain: {
    hide: inEveryEntry(({ hooks }) => ({ hooks: hooks && { verify: hooks.verify } })),
    breaks: /without a successful drain/,
    matters: ({ drain }) => drain,
  },
  verify: {
    hide: inEveryEntry(({ hooks }) => ({ hooks: hooks?.drain && { drain: hooks.drain } })),
    breaks: /was verified/,
    matters: ({ verify }) => verify,
  },
  settle: {
    hide: inEveryEntry(() => ({ settle: '0s' })),
    breaks: /was settled/,
    matters: ({ takesTurns, settle }) => takesTurns && settle > 0,
  },
  halt: {
    hide: withoutAnswers(({ metadata }) => metadata.name === HALT.metadata.name),
    breaks: /under a halt/,
    matters: ({ takesTurns }, faults) => takesTurns && faults.includes('halt or resume'),
  },
  failure: {
    hide: inEveryAnswer((it) => [it.data?.failed ? { ...it, data: { ...it.data, failed: '' } } : it]),
    breaks: /after the same change had failed/,
    matters: ({ verify, maxUnavailable, budget }) => verify && maxUnavailable > 1 && budget === 'Fleet',
  },
  waves: {
    hide: ({ input }) => ({ input: { ...input, waves: undefined } }),
    breaks: /had not baked/,
    matters: ({ hasWaves }) => hasWaves,
  },
  'kept-copy': {
    hide({ observed }) {
      const kept = observed.resources['userdata-kept']?.resource;
      const resource = kept && { ...kept, data: { 'record.json': kept.data['record.json'] } };
      const isCreating = !(FIRST_MACHINE in observed.resources && 'm1' in observed.resources);
      return resource && isCreating
        ? { observed: { ...observed, resources: { ...observed.resources, 'userdata-kept': { resource } } } }
        : {};
    },
    breaks: /had not baked/,
    matters: ({ hasWaves }, faults) => hasWaves && faults.includes('scale an XR'),
  },
  'wait-until-gone': {
    hide: withoutAnswers(({ metadata }) => metadata.deletionTimestamp !== undefined),
    breaks: /overlapped its successor|before its attachment|while it was being deleted/,
    matters: ({ onChange, strategy }) => onChange === 'Replace' && strategy === 'DeleteFirst',
  },
};

export function blindfolded(rule: string): Call {
  if (!Object.hasOwn(BLINDFOLDS, rule))
    throw new Error(`The rules are: ${Object.keys(BLINDFOLDS).join(', ')}.`);
  return (request, now) => callDirectly({ ...request, ...BLINDFOLDS[rule].hide(request) }, now);
}
