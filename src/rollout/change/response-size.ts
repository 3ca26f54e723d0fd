import { CHANNELS } from '../../model/channel.js';
import { MAX_RESPONSE_BYTES } from '../../model/limits.js';
import { once } from '../../model/once.js';
import type { Value } from '../../model/value.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import type { Planned } from './plan.js';

// Generous allowances for what the function adds besides content.
const PER_RESPONSE = 32 * 1024;
const PER_MACHINE = 900;
const PER_SECRET = 500;
const PER_TURN = 2000;

/**
 * Blocks every change if some response of the XR's rollout would be larger than Crossplane accepts.
 * Twenty machines that each grow from 200 to 250 KB fit for the first three turns. The fourth machine would be
 * deleted, and every response that creates it again would then be refused.
 */
export function blockIfTooLarge(planned: readonly Planned[], context: ReconcileContext): readonly Planned[] {
  const bytes = once(() => largestResponse(planned, context) + (context.own.kept?.at(['data']).size() ?? 0));
  return planned.map((it) => {
    const { unchanged: action, changed, change } = it.plan;
    if (!action || bytes() <= MAX_RESPONSE_BYTES) return it;
    return { ...it, plan: { action, status: { state: 'TooLarge', bytes: bytes() }, changed, change } };
  });
}

export function largestResponse(planned: readonly Planned[], context: ReconcileContext): number {
  let bytes = context.passThroughBytes + PER_RESPONSE;
  let turns = 0;
  const duringTurns: number[] = [];
  for (const { machine, plan } of planned) {
    const { kind, entry, observed } = machine;
    const changes = plan.unchanged !== undefined || observed === undefined;
    const before = heldBytes(machine, changes, context);
    const after = changes ? deliveredBytes(machine) : 0;
    // Content that an earlier step put in the machine is replaced, not added to.
    bytes += PER_MACHINE - fieldBytes(machine, machine.body);
    if (entry.onChange === 'Replace' || entry.onChange === 'Reinstall' || !kind.secretKeys) {
      bytes += Math.max(before, after);
      const hasBoth = kind.secretKeys !== undefined || entry.strategy === 'CreateFirst';
      const successor = entry.strategy === 'CreateFirst' ? machine.body.size() + PER_MACHINE : 0;
      const hooks = JSON.stringify(entry.hooks ?? '').length * 2;
      if (changes) duringTurns.push(PER_TURN + hooks + successor + (hasBoth ? Math.min(before, after) : 0));
      if (changes) turns = Math.max(turns, entry.maxUnavailable);
    } else {
      // With no turns, all machines have both their old and their new Secret at once.
      bytes += before + after;
    }
  }
  return bytes + sum(duringTurns.sort((a, b) => b - a).slice(0, turns));
}

function heldBytes(machine: ManagedMachine, changes: boolean, { own }: ReconcileContext): number {
  const { desired, observed } = machine;
  const nextHash = changes && desired.status === 'Resolved' ? desired.content.hash : undefined;
  const secrets = (own.secrets.get(machine.name) ?? []).filter(({ hash, used }) => used || hash !== nextHash);
  const inSecrets = sum(secrets.map(({ data }) => data.size() + PER_SECRET));
  return inSecrets + (observed ? fieldBytes(machine, observed) : 0);
}

function fieldBytes({ kind }: ManagedMachine, object: Value): number {
  return sum(kind.layout(object).fields.map(({ path }) => object.at(path).size()));
}

/** How much the desired content adds to a response. A Secret holds it as base64. */
export function deliveredBytes({ kind, desired }: ManagedMachine): number {
  if (desired.status !== 'Resolved') return 0;
  const bytes = sum(CHANNELS.map((channel) => desired.content.payloads[channel]?.bytes.length ?? 0));
  return kind.secretKeys ? Math.ceil(bytes / 3) * 4 + PER_SECRET : bytes;
}

const sum = (numbers: readonly number[]) => numbers.reduce((total, it) => total + it, 0);
