// The handler's safety rules, and how to take each one out. The simulation must notice every one.
import type { Body } from '../support/wire.js';
import { RECORD, type Setup } from './setup.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each rule has arguments of its own
export type Original = (...args: any[]) => any;

interface Sabotage {
  /** The module under src/, and the function in it that carries the rule. */
  module: string;
  name: string;
  /** Runs in that function's place, with the function and its arguments. */
  instead: (original: Original, ...args: Parameters<Original>) => unknown;
  /** What the referee must then object to. */
  breaks: RegExp;
  /** Whether the rule matters in a seed's world. The search for a violation skips the other seeds. */
  matters: (setup: Setup) => boolean;
  /** A fault without which the rule is never put to the test. The search skips seeds that lack it too. */
  needs?: string;
  /** Where that search begins. It is a seed that catches the rule's absence, so the quick test is quick. */
  seed: number;
}

const createsFirst = ({ strategy }: Setup) => strategy === 'CreateFirst';
const deletesFirst = ({ onChange, strategy, upgrades }: Setup) =>
  onChange === 'Replace' && strategy === 'DeleteFirst' && !upgrades;

/** Takes every hook of one step for a success, without running it. */
const skipHook =
  (skipped: string): Sabotage['instead'] =>
  (runHook, step, ...rest) => {
    const run = runHook(step, ...rest);
    return run && step === skipped ? { ...run, progress: 'Succeeded' } : run;
  };

const asApplied = ({ metadata, ...object }: Body) => ({
  ...object,
  metadata: { ...metadata, uid: undefined },
  status: undefined,
});

export const SABOTAGES: Record<string, Sabotage> = {
  hold: {
    module: 'rollout/change/plan',
    name: 'planMachine',
    instead: (plan, machine, ...rest) => ({
      ...plan(machine, ...rest),
      ...(machine.desired.status === 'Failed' && { action: { type: 'Omit' } }),
    }),
    breaks: /not valid|without an admitted ticket/,
    matters: () => true,
    seed: 1,
  },
  approval: {
    module: 'rollout/change/approval',
    name: 'approvalFor',
    instead: (approvalFor, ...args) => ({ ...approvalFor(...args), granted: true }),
    breaks: /without approval/,
    matters: ({ approval, takesTurns }) => approval === 'Manual' && takesTurns,
    seed: 2,
  },
  'same-bytes': {
    module: 'rollout/change/same-bytes',
    name: 'holdsSameBytes',
    instead: () => false,
    breaks: /no change was due/,
    matters: (setup) => deletesFirst(setup) && !setup.hasToken,
    needs: 'switch ignoreChanges',
    seed: 465,
  },
  window: {
    module: 'rollout/turn/guards',
    name: 'windowClosedUntil',
    instead: () => undefined,
    breaks: /outside the window/,
    matters: ({ hasWindow, takesTurns }) => hasWindow && takesTurns,
    seed: 12,
  },
  after: {
    module: 'rollout/fleet/order',
    name: 'waitForEarlierEntries',
    instead: () => undefined,
    breaks: /that goes before it/,
    matters: ({ hasOrder }) => hasOrder,
    seed: 25,
  },
  'second-look': {
    module: 'rollout/fleet/admission',
    name: 'nextPhase',
    instead: (nextPhase, ...args) => nextPhase(...args)?.replace('Claimed', 'Admitted'),
    breaks: /more than maxUnavailable/,
    matters: ({ takesTurns, budget, maxLag }) => takesTurns && budget === 'Fleet' && maxLag > 0,
    seed: 42,
  },
  'orphaned-ticket': {
    module: 'rollout/fleet/queue-reader',
    name: 'placeOf',
    instead: (placeOf, ...args) => ({ ...placeOf(...args), owner: placeOf(...args).owner ?? 'nobody' }),
    breaks: /a ticket was left/,
    matters: ({ takesTurns, budget, maxUnavailable }) =>
      takesTurns && budget === 'Fleet' && maxUnavailable === 1,
    needs: 'orphan an XR',
    seed: 256,
  },
  'machine-version': {
    module: 'rollout/pinning',
    name: 'mustPin',
    instead: () => false,
    breaks: /not wanted/,
    matters: ({ onChange, maxLag }) => onChange === 'Update' && maxLag > 0,
    seed: 19,
  },
  'secret-first': {
    module: 'rollout/secrets/choice',
    name: 'chooseSecret',
    instead: (choose, machine, ...rest) =>
      choose({ ...machine, kind: { ...machine.kind, needsSecretFirst: false } }, ...rest),
    breaks: /booted without its content/,
    matters: ({ row }) => /jet|Azure/.test(row.title),
    seed: 14,
  },
  'prepare-secret': {
    module: 'rollout/secrets/choice',
    name: 'chooseSecret',
    instead: (choose, ...args) => ({ ...choose(...args), exists: true }),
    breaks: /before the Secret of its successor/,
    matters: (setup) => deletesFirst(setup) && setup.row.usesSecret,
    needs: 'fill or free the Secret quota',
    seed: 14,
  },
  'prepare-synced': {
    module: 'model/composite',
    name: 'isSynced',
    instead: () => true,
    breaks: /not Synced/,
    matters: deletesFirst,
    needs: "refuse or accept the machines' spec",
    seed: 286,
  },
  'lost-part': {
    module: 'rollout/turn/transitions',
    name: 'creating',
    instead: (creating, turn, ticket) => ({ ...creating(turn, { ...ticket, had: undefined }), ticket }),
    breaks: /lost an optional part/,
    matters: (setup) => deletesFirst(setup) && setup.optional && setup.faultRate > 0.01,
    needs: 'delete the source',
    seed: 2509,
  },
  drain: {
    module: 'rollout/turn/hooks',
    name: 'runHook',
    instead: skipHook('drain'),
    breaks: /without a successful drain/,
    matters: ({ drain }) => drain,
    seed: 25,
  },
  detach: {
    module: 'rollout/turn/attachments',
    name: 'listedAreGone',
    instead: () => true,
    breaks: /before its attachment/,
    matters: ({ hasAttachments }) => hasAttachments,
    seed: 142,
  },
  'wait-until-gone': {
    module: 'rollout/turn/guards',
    name: 'isGone',
    instead: () => true,
    breaks: /overlapped its successor/,
    matters: (setup) => deletesFirst(setup) && setup.version === '2.0',
    seed: 39,
  },
  ready: {
    module: 'rollout/turn/guards',
    name: 'isReady',
    instead: () => true,
    breaks: /before its machine was ready/,
    matters: deletesFirst,
    seed: 111,
  },
  verify: {
    module: 'rollout/turn/hooks',
    name: 'runHook',
    instead: skipHook('verify'),
    breaks: /before its machine was verified/,
    matters: (setup) => setup.verify && !createsFirst(setup),
    seed: 14,
  },
  settle: {
    module: 'rollout/turn/guards',
    name: 'settlesAt',
    instead: () => 0,
    breaks: /before its machine was settled/,
    matters: ({ takesTurns, settle }) => takesTurns && settle > 0,
    seed: 25,
  },
  'successor-first': {
    module: 'rollout/turn/state',
    name: 'proving',
    instead: (proving, machine, object, ...rest) => {
      const step = proving(machine, object, ...rest);
      return object !== machine.live && step === 'Verifying' ? undefined : step;
    },
    breaks: /before its successor was verified/,
    matters: (setup) => createsFirst(setup) && setup.verify,
    seed: 18,
  },
  'hand-over': {
    module: 'function/hand-over',
    name: 'handOver',
    instead: (handOver, ...args) => {
      const response = handOver(...args);
      response?.resources.delete(RECORD);
      return response;
    },
    breaks: /went blank/,
    matters: createsFirst,
    seed: 131,
  },
  'drop-successor': {
    module: 'rollout/turn/successor',
    name: 'successorFate',
    instead: (fateOf, ...args) => fateOf(...args).replace('Release', 'Keep'),
    breaks: /ticket was left|successor was leaked/,
    matters: createsFirst,
    needs: 'revert the source',
    seed: 1,
  },
  'drop-hooks': {
    module: 'rollout/result',
    name: 'resultOf',
    instead: (resultOf, scheduled, secrets, context) => {
      const result = resultOf(scheduled, secrets, context);
      const hooks = [...(context.own.hooks.get(result.machine.name) ?? [])];
      const kept = hooks.map(([name, hook]) => [name, asApplied(hook.json())]);
      return result.ticket ? result : { ...result, composed: [...result.composed, ...kept] };
    },
    breaks: /hook was leaked/,
    matters: ({ drain, verify }) => drain || verify,
    seed: 22,
  },
};
