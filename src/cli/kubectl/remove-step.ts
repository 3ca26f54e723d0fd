// Takes the function's step out of a Composition whose machines are live.
//
// With the step simply gone, Crossplane would delete the composed Secrets, and take the user data out of every
// machine's spec. So the XRs are paused while the Composition is edited, and Crossplane is made to forget both.
// The edit is the user's, because it may have to go through Git. Each run goes on from what the last one left.
import { setTimeout as sleep } from 'node:timers/promises';
import { API_GROUP, READY_CONDITION } from '../../model/names.js';
import { annotationOf, conditionOf, isTerminating } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import { describeObject, typeOf } from '../composed.js';
import { type FleetMember, readFleet } from '../status/fleet.js';
import type { ExitCode, Terminal } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { counted, listed } from '../words.js';
import { conditionText, crossplaneField, isPaused, PAUSED_ANNOTATION } from '../xr.js';
import { FleetFetcher } from './fetch.js';
import { forgetFunction } from './forget.js';
import { addressOf, type Kubectl } from './kubectl.js';
import { compositionOf, fetchRevisions, nextRevisionOf, stepOf } from './revisions.js';

/** Marks the XRs that this command paused. One that somebody else paused stays paused. */
const PAUSED_BY = `${API_GROUP}/removing-step`;
const POLL_MS = 2000;
/** With its circuit breaker open, an XR notices its pause only when its `ttl` has passed. */
const PAUSE_MS = 300_000;

/** A turn, or a new machine's verify hook, would be left half done. */
const isBusy = ({ tickets, machines }: FleetMember) =>
  tickets.size > 0 || [...machines.values()].some((it) => readAnnotations(it).state?.unverified);

export async function removeStep(
  kubectl: Kubectl,
  name: string,
  { cancel }: { cancel?: boolean },
  terminal: Terminal,
): Promise<ExitCode> {
  const [composition] = kubectl.get('compositions.apiextensions.crossplane.io', name);
  const type = composition ? typeOf(composition.at(['spec', 'compositeTypeRef'])) : '';
  const readXrs = () =>
    kubectl
      .get(type, '--all-namespaces')
      .filter(
        (xr) => crossplaneField(xr, 'compositionRef').at(['name']).text() === name && !isTerminating(xr),
      )
      .filter((xr) => conditionOf(xr, READY_CONDITION) ?? annotationOf(xr, PAUSED_BY));
  const unpause = (xrs: readonly Value[]) => {
    const ours = xrs.filter((xr) => annotationOf(xr, PAUSED_BY));
    kubectl.runOn(ours.map(addressOf), 'annotate', `${PAUSED_ANNOTATION}-`, `${PAUSED_BY}-`);
  };
  const fleetAtRest = (xrs: readonly Value[]): FleetMember[] => {
    const fetcher = new FleetFetcher(kubectl, [type], {}, terminal);
    const fleet = readFleet([...xrs, ...fetcher.composedBy(xrs)]);
    if (fetcher.isPartial) throw new UsageError('a machine that cannot be listed would lose its user data.');
    const busy = fleet.filter(isBusy).flatMap(({ xr }) => (xr ? describeObject(xr) : []));
    if (busy.length === 0) return fleet;
    throw new UsageError(
      `a rollout is under way in ${listed(busy)}. Let it end first. If this command has paused XRs, --cancel resumes them.`,
    );
  };

  let xrs = readXrs();
  if (xrs.length === 0) {
    terminal.print(`The function has reported on no XR of ${name}, so the step can simply be removed.`);
    return 0;
  }
  const revisions = fetchRevisions(kubectl);
  // Otherwise a step that is still there would look as if it had been removed.
  if (!revisions.some((revision) => compositionOf(revision) === name && stepOf(revision)))
    throw new UsageError(
      `cannot tell which step of ${name} is the function's. Give it an input, with apiVersion and kind.`,
    );
  const keepsStep = (xr: Value) => {
    const revision = nextRevisionOf(xr, revisions);
    return !revision || stepOf(revision) !== undefined;
  };
  if (cancel) {
    if (!xrs.every(keepsStep))
      throw new UsageError('put the step back first. Without it, the machines would lose their user data.');
    unpause(xrs);
    terminal.print(`The XRs of ${name} keep the step, and are resumed.`);
    return 0;
  }

  // This is checked before the pause, so as not to stop a turn half way, and after it, because one may just have begun.
  fleetAtRest(xrs);
  // A reconcile that began before the pause has ended once the XR says that it is paused.
  const hasStopped = (xr: Value) =>
    isPaused(xr) && conditionText(xr, 'Synced', 'reason') === 'ReconcilePaused';
  for (const deadline = Date.now() + PAUSE_MS; !xrs.every(hasStopped); xrs = readXrs()) {
    if (Date.now() > deadline)
      throw new UsageError('Crossplane has not paused every XR yet. Run the command again.');
    const running = xrs.filter((xr) => !isPaused(xr)).map(addressOf);
    kubectl.runOn(running, 'annotate', '--overwrite', `${PAUSED_ANNOTATION}=true`, `${PAUSED_BY}=true`);
    await sleep(POLL_MS);
  }
  const fleet = fleetAtRest(xrs);

  const keeping = xrs.filter(keepsStep);
  if (keeping.length > 0) {
    terminal.print(
      `Paused ${counted(xrs.length, 'XR')}. The step is still in the revision of ${listed(keeping.map(describeObject))}.`,
    );
    terminal.print(
      `Remove it from the Composition ${name}, and move XRs that pin a revision to the new one. Then run this command again.`,
    );
    return 3;
  }
  for (const member of fleet) forgetFunction(kubectl, member);
  unpause(xrs);
  terminal.print(`The function has left ${counted(xrs.length, 'XR')}. Live machines keep their user data.`);
  return 0;
}
