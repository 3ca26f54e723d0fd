// Whether the function had the right to change a machine, given what it was told.
import { sourceToken } from '../../src/content/index.js';
import { secretsOf } from '../fake-cluster/providers.js';
import { markOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { NO_CONTENT, textOf, type Edition } from './content.js';
import type { Ledger } from './ledger.js';
import type { Pass } from './pass.js';
import type { Policies } from './policies.js';
import { machineNameOf, type Setup } from './setup.js';
import { demand } from './violation.js';

/** What `function-userdata check --token` prints for an edition. */
export const sourceTokenOf = (edition: Edition, setup: Setup) =>
  sourceToken({ bytes: Buffer.from(textOf(edition, setup)) });

export function isDamaged(machine: Body): boolean {
  const [hash, state] = [markOf(machine, 'hash'), markOf(machine, 'state')];
  return (hash !== undefined && !/^v[12]:[0-9a-f]{64}$/.test(hash)) || state?.endsWith('}') === false;
}

/** If a quota refused a new machine's Secret, neither its bytes nor the key of its hash can be read there. */
function lacksSecret(machine: Body, pass: Pass): boolean {
  const names = pass.observed().map(({ metadata }) => metadata.name);
  return secretsOf(machine).some((it) => !names.includes(it));
}

export class Changes {
  /** A change's token is opaque here, so each is learnt from the commands that the function prints. */
  readonly #printed = new Set<string>();

  constructor(
    private readonly setup: Setup,
    private readonly policies: Policies,
    private readonly ledger: Ledger,
  ) {}

  overhear(pass: Pass): void {
    for (const { message } of pass.response.conditions) {
      const tokens = /approve=(\S+)$/.exec(message)?.[1].split(',') ?? [];
      for (const token of tokens) this.#printed.add(meaningOf(token, pass));
    }
  }

  /** `machine` is as the function saw it, and `has` is the content that the change would replace. */
  judge(pass: Pass, machine: Body, has: Edition | undefined): void {
    const { wanted, policy } = pass;
    demand(wanted !== undefined, 'a machine was changed while its content was not valid');
    demand(!isDamaged(machine), 'a machine was changed while its annotations were damaged');
    const isAdopted = markOf(machine, 'hash') === undefined;
    // Nobody can show that the bytes are the same when a token in them has been rotated.
    const isUnprovable =
      (this.setup.hasToken && this.policies.ever((it) => it.ignoreChanges)) || lacksSecret(machine, pass);
    if (
      this.isRebuildDue(pass, machine) &&
      (wanted === has || (policy.ignoreChanges && wanted !== NO_CONTENT))
    )
      return;
    demand(wanted !== has || isAdopted || isUnprovable, 'a machine was changed though no change was due');

    // A restart leaves the hash as it is, and a token approves a change from that hash.
    const isOnlyRestarted = !markOf(machine, 'state')?.includes(`"written":"${markOf(machine, 'hash')}"`);
    const needsOwnToken = isAdopted || wanted === NO_CONTENT || (wanted === has && !isOnlyRestarted);
    const isManual = policy.approval === 'Manual';
    const isApproved =
      this.hasOwnToken(pass) || (!needsOwnToken && (!isManual || this.#hasSourceToken(pass)));
    demand(isApproved, 'a machine was changed without approval');
  }

  isRebuildDue(pass: Pass, machine: Body): boolean {
    const request = pass.rebuildOf(machineNameOf(machine));
    return request !== undefined && request !== this.ledger.of(machine).builtWith;
  }

  hasOwnToken(pass: Pass): boolean {
    // Content that is all ignored has the hash of no content.
    const meanings = (token: string) => [
      meaningOf(token, pass),
      ...(pass.wanted === NO_CONTENT ? [`${token} approves any edition`] : []),
    ];
    return tokensIn(pass)
      .flatMap(meanings)
      .some((it) => this.#printed.has(it));
  }

  #hasSourceToken(pass: Pass): boolean {
    return tokensIn(pass).includes(sourceTokenOf(pass.wanted, this.setup));
  }
}

const tokensIn = ({ xr, policy }: Pass) => [
  ...(markOf(xr, 'approve')?.split(',') ?? []),
  ...(policy.approve ?? []),
];

/** Under `ignoreChanges` every edition has the same hash, and so the same token. */
const meaningOf = (token: string, { wanted, policy }: Pass) =>
  `${token} approves ${policy.ignoreChanges && wanted !== NO_CONTENT ? 'any edition' : wanted}`;
