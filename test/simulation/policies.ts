// The function's input, which people edit while turns are under way.
import { serialOf } from '../fake-cluster/api-server.js';
import type { World } from '../fake-cluster/world.js';
import type { Body, PlainRequest } from '../support/wire.js';
import { SOURCE, TOKEN } from './content.js';
import { hookOf } from './hooks.js';
import { BAKE, FIRST_MACHINE, FIRST_WAVE, MINUTE, type Setup } from './setup.js';

const WINDOW = { schedule: '*/20 * * * *', duration: '8m' };
export const isInWindow = (time: number) => time % (20 * MINUTE) < 8 * MINUTE;

export const MISTYPED_NAMESPACE = 'crossplane-sytsem';

/** The fields that get edited. */
export interface Policy {
  onChange: string;
  strategy: string;
  approval: string;
  maxUnavailable: number;
  drain: boolean;
  verify: boolean;
  ignoreChanges: boolean;
  approve?: string[];
  secretNamespace?: string;
}

export class Policies {
  readonly initial: Policy;
  readonly #history: { revision: number; policy: Policy; input: Body }[] = [];

  constructor(
    private readonly world: World,
    private readonly setup: Setup,
  ) {
    const { onChange, strategy, approval, maxUnavailable, drain, verify } = setup;
    this.initial = { onChange, strategy, approval, maxUnavailable, drain, verify, ignoreChanges: false };
    this.set(this.initial);
  }

  get current(): Policy {
    return this.#history.at(-1).policy;
  }

  set(policy: Policy): void {
    const input = inputOf(this.setup, policy);
    this.#history.push({ revision: this.world.api.revision, policy, input });
    this.world.composition = { ...this.world.composition, input };
  }

  of({ input }: PlainRequest): Policy {
    return this.#history.findLast((it) => it.input === input).policy;
  }

  /** Every policy that has been in force since an object was created. */
  since(object: Body): Policy[] {
    const first = this.#history.findLastIndex(({ revision }) => revision < serialOf(object));
    return this.#history.slice(first).map(({ policy }) => policy);
  }

  /** A rule about a whole turn is judged only if the input has asked for it during all of the ticket's life. */
  always(ticket: Body, holds: (policy: Policy) => boolean): boolean {
    return this.since(ticket).every(holds);
  }

  ever(holds: (policy: Policy) => boolean): boolean {
    return this.#history.some(({ policy }) => holds(policy));
  }
}

function inputOf(setup: Setup, policy: Policy): Body {
  const { onChange, strategy, approval, maxUnavailable, drain, verify, ignoreChanges, approve } = policy;
  const reference = setup.sourceKind === 'Secret' ? 'secretRef' : 'configMapRef';
  const hook = hookOf(setup.hookKind);
  const turn = {
    ...(strategy === 'CreateFirst' && { strategy }),
    ...((drain || verify) && {
      hooks: {
        ...(drain && { drain: hook }),
        ...(verify && { verify: { ...hook, onCreate: setup.verifiesOnCreate } }),
      },
    }),
    ...(setup.hasAttachments && { replaceWith: ['attachment-((machine.name))'] }),
  };
  const takesTurns = onChange !== 'Annotate';
  const entry = {
    userData: [
      { [reference]: { ...SOURCE, optional: setup.optional }, template: setup.hasToken, ignoreChanges },
    ],
    ...(setup.hasToken && { values: { token: { secretRef: TOKEN, ignoreChanges: true } } }),
    ...(setup.hasWindow && { window: WINDOW }),
    ...(takesTurns && turn),
    ...(approve && { approve }),
    settle: `${setup.settle}ms`,
    deadline: `${setup.deadline}ms`,
    budget: setup.budget,
    onChange,
    approval,
    maxUnavailable,
  };
  const ordered = [
    { ...entry, name: 'first', match: { names: [FIRST_MACHINE] } },
    { ...entry, after: ['first'] },
  ];
  return {
    machines: setup.hasOrder && takesTurns ? ordered : [entry],
    ...(setup.hasWaves && { waves: [{ name: 'dev', matchLabels: FIRST_WAVE, bake: `${BAKE}ms` }] }),
    ...(policy.secretNamespace && { secretNamespace: policy.secretNamespace }),
  };
}
