// A new machine gets only what its XR has been allowed. Otherwise scaling out, or deleting a machine, would bring
// content that is unapproved, has not been through the waves, or is known to fail.
import { onceFor } from '../../model/once.js';
import { suitedTo } from '../../sources/machine.js';
import { changesSince } from '../change/changes.js';
import { isHashOf } from '../change/identity.js';
import { approvalCause, approvalOf } from '../change/needs-approval.js';
import { planMachine, type Change, type MachinePlan, type Planned } from '../change/plan.js';
import { installing } from '../change/writing.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import { admittedTicket } from '../store/own-resources.js';
import type { Grouped } from './keep.js';
import { keptContent } from './kept-content.js';

type WhyHeld = (change: Change) => MachineStatus | undefined;

/** Gives a machine that is about to be created the kept content, while the newest is held. */
export function withAllowedContent(
  planned: Planned,
  grouped: Grouped,
  whyHeld: WhyHeld,
  context: ReconcileContext,
): Planned {
  const { machine, plan } = planned;
  const { desired } = machine;
  const isNew = plan.action.type === 'Write' && (!machine.live || machine.annotations.state?.importing);
  if (desired.status !== 'Resolved' || (!isNew && plan.status.state !== 'Outdated')) return planned;
  // A turn that has deleted the machine was allowed to bring exactly this.
  if (isHashOf(desired, admittedTicket(context.own, machine.name)?.prepared, machine)) return planned;
  const kept = keptContent(machine, grouped, context);
  if (!kept || kept.content.hash === desired.content.hash) return planned;
  const held = holdOn(machine, kept, desired, grouped.group, whyHeld, context);
  if (!held) return planned;

  // Deleting a live machine would not bring it back new, so the message must not say so.
  if (!isNew)
    return {
      machine,
      plan: { ...plan, approval: held.approval, status: { state: 'Outdated', held: held.status } },
    };
  const older = { ...suitedTo(machine, kept.content), desired: kept };
  return { machine: older, plan: { ...planMachine(older, context), ...held, wanted: desired } };
}

/** With a template, nobody can have given the token of a machine that did not exist, so its siblings' count. */
const isApprovedForAll = onceFor((group: readonly Planned[]) => {
  const given = group.flatMap(({ plan }) => plan.approval?.granted ?? []);
  return given.length > 0 && given.every(Boolean);
});

/** Treats the machine as if it had been built from the copy, and asks whether it could then be changed. */
function holdOn(
  machine: ManagedMachine,
  kept: DesiredContent,
  desired: DesiredContent,
  group: readonly Planned[],
  whyHeld: WhyHeld,
  context: ReconcileContext,
): Pick<MachinePlan, 'status' | 'approval' | 'change' | 'changed'> | undefined {
  const built = {
    ...machine,
    annotations: installing(machine, kept, context),
    keys: [...machine.keys, kept.key ?? ''],
  };
  const changes = changesSince(built, desired);
  // Its own hash may have been made with another key, and tokens that people have given follow from that.
  const installed = machine.annotations.hash ?? admittedTicket(context.own, machine.name)?.hash ?? kept.hash;
  const change = { ...changes, installed, rebuilds: [] };
  const facts = { change, changed: changes.names };

  const cause = approvalCause(built, desired, changes);
  if (cause) {
    const approval = approvalOf(
      { ...built, annotations: { hash: installed } },
      desired,
      cause,
      changes,
      context.composite,
    );
    if (!approval.granted && !isApprovedForAll(group))
      return { ...facts, approval, status: { state: 'AwaitingApproval', cause, approval } };
  }
  const status = whyHeld(change);
  return status && { ...facts, status };
}
