import type { Call } from '../fake-cluster/calls.js';
import { resourceName } from '../fake-cluster/objects.js';
import { isFatal, type Composition, type Version } from '../fake-cluster/pipeline.js';
import { markOf, World } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';

/** A line of a release's inputs.jsonl. One that has only an input was accepted, with no machine to apply it to. */
export interface AcceptedInput extends Pick<Composition, 'input' | 'credentials'> {
  title: string;
  crossplane?: Version;
  /** What the earlier steps compose. */
  resources?: Record<string, Body>;
  xr?: Body;
  sources?: Body[];
  /** The hash that the release gave each new machine, by composition resource name. */
  hashes?: Record<string, string>;
}

/** The hash that each machine is created with. Undefined if the input is refused. */
export async function hashesFor(accepted: AcceptedInput, call: Call): Promise<AcceptedInput['hashes']> {
  const { input, credentials, crossplane = '2.4', resources = {}, xr, sources = [] } = accepted;
  const world = new World({ compose: () => resources, input, credentials }, { version: crossplane });
  world.call = call;
  const composite = xr ? world.api.apply({ ...xr, kind: 'XServer' }) : world.addComposite();
  for (const source of sources) world.api.apply(source);
  await world.settle();

  if (world.responses.some(isFatal)) return undefined;
  const machines = world.composedBy(composite).filter((it) => markOf(it, 'hash'));
  return Object.fromEntries(machines.map((it) => [resourceName(it), markOf(it, 'hash')]));
}
