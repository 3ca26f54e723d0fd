// How a preview differs from a real reconcile, and why one may have nothing to show.
import type { Remarks } from '../../function/conditions.js';
import type { Explained } from '../../function/index.js';
import { adviceOnKinds } from '../../function/missing-kind.js';
import { kindOf, labelOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { WAVE_LABEL } from '../../rollout/store/report.js';
import { compositeKindOf } from '../composition.js';
import type { Document } from '../documents.js';
import { shellWord } from '../words.js';
import type { Setup } from './setup.js';

const NO_REPORTS =
  'An earlier wave is known only from its reports, and --observed has none, so it looks empty. ' +
  `Add them: kubectl get secrets -A -l ${WAVE_LABEL} -o yaml`;

function lacksReports({ live }: Setup, { machines }: Explained): boolean {
  const waits = machines.some(({ statuses }) => statuses.some(({ state }) => state === 'AwaitingWave'));
  return waits && !live.some((it) => labelOf(it, WAVE_LABEL) !== undefined);
}

export function caveatsOf(setup: Setup, response: Explained, documents: readonly Document[]): string[] {
  const { xr, pipeline, fromBases } = setup;
  const notRun = fromBases ? stepsNotRun(setup, documents) : undefined;
  return [
    ...(xr ? [] : [`No XR was given${wantedKind(setup)}, so references are not held to its namespace.`]),
    ...(pipeline && !pipeline.step
      ? ['The Composition has no step that runs this function. This is what adding one would do.']
      : []),
    ...(fromBases && pipeline?.hasPatches
      ? ["The machines are the Composition's bases. Its patches are not applied."]
      : []),
    ...(lacksReports(setup, response) ? [NO_REPORTS] : []),
    ...(notRun ? [`Machines may be missing, because ${notRun}`] : []),
  ];
}

/** For an XR none of whose machines takes user data. */
export function whyNothing(
  setup: Setup,
  { unused, notices }: Remarks,
  documents: readonly Document[],
): string {
  const { xr, composition, pipeline, desired, findKind, fromBases } = setup;
  const notRun = fromBases ? stepsNotRun(setup, documents) : undefined;
  if (notRun) return notRun;
  if (fromBases && composition?.at(['spec', 'pipeline']).items().length === 0) {
    return 'the Composition has no pipeline, so it cannot run a function. Convert it to mode: Pipeline.';
  }
  const patches =
    fromBases && pipeline?.hasPatches
      ? ` The Composition's patches may change that, and preview does not apply them. This does:\n  ${renderCommand(setup, documents)}`
      : '';

  if (notices.length > 0) return notices.map(({ message }) => message).join('\n') + patches;
  const machines = [...desired].filter(([, body]) => findKind(body));
  const names = machines.map(([name]) => name).join(', ');
  if (machines.length > 0) {
    if (machines.every(([, body]) => findKind(body)?.isImported?.(body))) {
      return `${names} is only imported, and the function leaves such a machine alone.`;
    }
    const fix =
      unused[0]?.message ??
      (xr
        ? 'Declare some on the XR or the machine, or in an entry that matches it.'
        : `If the XR declares it, give the XR too${wantedKind(setup)}.`);
    return `no user data reaches ${names}. ${fix}${patches}`;
  }
  if (desired.size === 0) {
    return composition
      ? "no step before this function's composes anything. Put its step after those that compose the machines."
      : 'the files hold no machine. Give the Composition, or the machines that it composes.';
  }
  return `${adviceOnKinds([...desired.values()], false) ?? ''}${patches}`;
}

/** An XR of another kind than the Composition's is not recognised, and this shows why. */
function wantedKind({ composition }: Setup): string {
  return composition ? ` (the Composition is for the kind ${compositeKindOf(composition) ?? ''})` : '';
}

function stepsNotRun(setup: Setup, documents: readonly Document[]): string | undefined {
  const steps = setup.pipeline?.otherSteps ?? [];
  if (steps.length === 0) return undefined;
  return (
    `preview cannot run the step${steps.length > 1 ? 's' : ''} ${steps.join(', ')}. ` +
    `Give it the machines as files too, or what the whole pipeline composes:\n  ${renderCommand(setup, documents)}`
  );
}

/** With the user's own file names, where a file holds just what `render` wants in it. */
function renderCommand({ xr, composition, sources }: Setup, documents: readonly Document[]): string {
  const fileOf = (wanted: (object: Value) => boolean, otherwise: string) => {
    const file = documents.find(({ object }) => wanted(object))?.file;
    const holdsOnlyThat = documents.every((it) => (it.file === file) === wanted(it.object));
    return file !== undefined && file !== '<stdin>' && holdsOnlyThat ? shellWord(file) : otherwise;
  };
  const files = [
    fileOf((it) => it === xr, 'xr.yaml'),
    fileOf((it) => it === composition, 'composition.yaml'),
  ];
  const functions = fileOf((it) => kindOf(it) === 'Function', 'functions.yaml');
  const required = sources.length > 0 ? [fileOf((it) => sources.includes(it), 'sources.yaml')] : [];
  const render = [...files, functions, ...required.flatMap((file) => ['-e', file])];
  return `crossplane render ${render.join(' ')} | function-userdata preview - ${[...files, ...required].join(' ')}`;
}
