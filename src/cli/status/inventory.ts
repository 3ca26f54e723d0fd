import { readAnnotations } from '../../rollout/store/annotations.js';
import { type FleetMember, machineNames, type ObjectName, waveOf } from './fleet.js';
import type { OutdatedMachine } from './outdated.js';

/** A line of `status --all`. */
export interface ListedMachine {
  readonly wave: string | undefined;
  readonly xr: ObjectName | undefined;
  readonly machine: string;
  readonly state: string;
  /** What the machine was installed with. Empty if that is not known, as while it is being replaced. */
  readonly parts: readonly { readonly name: string; readonly version: string }[];
}

export function inventoryOf(member: FleetMember, outdated: readonly OutdatedMachine[]): ListedMachine[] {
  const states = new Map(outdated.map(({ machine, state }) => [machine, state]));
  const wave = waveOf(member).name;
  return machineNames(member).map((machine) => {
    const object = member.machines.get(machine);
    const { hash, state } = object ? readAnnotations(object) : {};
    // A person may have set `hash` since the digests were stored.
    const digests = state?.digests && hash?.includes(`:${state.digests.of}`) ? state.digests : undefined;
    return {
      wave,
      xr: member.name,
      machine,
      state: states.get(machine) ?? 'Current',
      parts: (digests?.parts ?? []).map(([name, version]) => ({ name, version })),
    };
  });
}
