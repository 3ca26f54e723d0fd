// What must be true once the faults have stopped and everything has had time.
import { isAttachment } from '../fake-cluster/attachments.js';
import { isTerminating, ownerOf, resourceName } from '../fake-cluster/objects.js';
import { cloudIdOf, secretsOf } from '../fake-cluster/providers.js';
import { conditionOf, isRecreation, isTicket, markOf, type World } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { editionIn, type Edition } from './content.js';
import { slotOfObject, type Ledger } from './ledger.js';
import type { Pass } from './pass.js';
import { machineNameOf, type Setup } from './setup.js';

export interface Fleet {
  world: World;
  setup: Setup;
  ledger: Ledger;
  wanted: Edition;
  /** Each XR's latest call, by its UID. */
  passes: Map<string, Pass>;
}

/** The first thing that is still wrong, if any is. */
export function whatRemains(fleet: Fleet): string | undefined {
  return (
    leftOver(fleet) ??
    fleet.world.providers
      .machines()
      .map((it) => wrongWith(it, fleet))
      .find(Boolean)
  );
}

function leftOver({ world }: Fleet): string | undefined {
  const machines = world.providers.machines();
  if (world.api.ofKind('ConfigMap').some((it) => (isTicket(it) || isRecreation(it)) && ownerOf(it)))
    return 'a ticket was left';
  if (world.hooks().length > 0) return 'a hook was leaked';
  if (world.api.all().some(isTerminating)) return 'an object was still being deleted';
  if (machines.some((it) => resourceName(it) !== machineNameOf(it))) return 'a successor was leaked';
  const count = world.composites().reduce((sum, { spec }) => sum + spec.count, 0);
  if (new Set(machines.map(slotOfObject)).size !== count) return 'a machine was missing';
  if (machines.length !== count) return 'a machine was leaked';
  const referred = machines.flatMap(secretsOf);
  const isSpare = (it: Body) =>
    ownerOf(it) && markOf(it, 'content-hash') && !referred.includes(it.metadata.name);
  return world.api.ofKind('Secret').some(isSpare) ? 'a Secret was left that no machine refers to' : undefined;
}

function wrongWith(machine: Body, { world, setup, ledger, wanted, passes }: Fleet): string | undefined {
  const name = machineNameOf(machine);
  const pass = passes.get(ownerOf(machine));
  const xr = world.api.get(pass.xr);
  const server = world.providers.servers.get(machine.metadata.uid);
  const { given, installed, builtWith, bootedWith } = ledger.of(machine);
  const { reason } = conditionOf(xr, 'UserDataCurrent') ?? {};
  const isCurrent = editionIn(server.runs) === wanted;
  // Nobody can know that a slow machine booted with what was written after its creation.
  const isKnowable = setup.row.change !== 'Harmless' || bootedWith === installed;

  if (setup.takesTurns && isKnowable && !(isCurrent && server.ready))
    return 'a machine did not run the wanted content';
  if (['Replace', 'Reinstall'].includes(setup.onChange) && reason !== 'UpToDate')
    return `an XR was ${reason}`;
  if (setup.onChange === 'Update' && given !== wanted) return 'a machine was not updated';
  const saysSo = setup.onChange === 'Ignore' || markOf(machine, 'reinstall') !== undefined;
  const isKnownOld = !isCurrent && editionIn(server.runs) === installed;
  if (isKnownOld && (!saysSo || reason === 'UpToDate')) return 'a change was lost';
  if (![undefined, builtWith].includes(pass.rebuildOf(name))) return 'a rebuild was lost';

  const isAttached = (it: Body) =>
    isAttachment(it) && it.status?.atProvider.instanceId === cloudIdOf(machine);
  if (setup.hasAttachments && !world.composedBy(xr).some(isAttached))
    return 'a machine lacked its attachment';
  if (conditionOf(xr, 'UserDataStalled')?.status === 'True') return 'an XR said that it was stalled';
  // An idle machine's status keeps changing, and one refused apply ends the whole reconcile.
  const isPinned = pass.response.desired.resources[name].resource.metadata.resourceVersion !== undefined;
  return isPinned && reason === 'UpToDate' ? 'an idle machine was pinned to its resourceVersion' : undefined;
}
