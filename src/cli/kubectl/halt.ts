import { inputSchema } from '../../input/schema.js';
import { isoTime } from '../../model/time.js';
import type { Value } from '../../model/value.js';
import { type Halt, HALT_CONFIG_MAP, HALT_LABELS, readHalt } from '../../rollout/store/halt.js';
import type { ExitCode, Terminal } from '../terminal.js';
import { isUsageError, UsageError } from '../usage-error.js';
import { listed } from '../words.js';
import { type Kubectl, namespaceFlag } from './kubectl.js';
import { compositionOf, fetchRevisions, stepOf } from './revisions.js';

export interface HaltFlags {
  readonly namespace?: string;
  /** In milliseconds since 1970. */
  readonly until?: number;
  readonly composition?: readonly string[];
}

export function halt(kubectl: Kubectl, flags: HaltFlags, terminal: Terminal): ExitCode {
  const wanted = { until: flags.until, compositions: flags.composition ?? [] };
  const exitCode = inEachNamespace(kubectl, flags, terminal, (namespace) => {
    const [existing] = kubectl.get(
      'ConfigMap',
      HALT_CONFIG_MAP,
      ...namespaceFlag(namespace),
      '--ignore-not-found',
    );
    const { until, compositions } = widen(wanted, existing, Date.now());
    const data = {
      until: until === undefined ? undefined : isoTime(until),
      compositions: compositions.join(',') || undefined,
    };
    // With the resourceVersion, the write is refused if someone else has halted meanwhile.
    const resourceVersion = existing?.at(['metadata', 'resourceVersion']).text();
    const metadata = { name: HALT_CONFIG_MAP, namespace, resourceVersion, labels: HALT_LABELS };
    const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data };
    kubectl.runOn([configMap], existing ? 'replace' : 'create', '--validate=false');
    const whom = compositions.length > 0 ? listed(compositions) : 'every Composition';
    return `halted ${whom} until ${data.until ?? 'you run kubectl userdata resume'}`;
  });
  if (exitCode === 0)
    terminal.remark('A turn that has begun runs to its end. New machines are still created.');
  return exitCode;
}

export function resume(kubectl: Kubectl, flags: Pick<HaltFlags, 'namespace'>, terminal: Terminal): ExitCode {
  return inEachNamespace(kubectl, flags, terminal, (namespace) => {
    const deleted = kubectl.run(
      'delete',
      'ConfigMap',
      HALT_CONFIG_MAP,
      ...namespaceFlag(namespace),
      '--ignore-not-found',
    );
    return deleted === '' ? 'was not halted' : 'resumed';
  });
}

/** One person's halt must not narrow or shorten another's. Only `resume` and time lift one. */
export function widen(wanted: Halt, existing: Value | undefined, now: number): Halt {
  if (!existing) return wanted;
  const { until, compositions } = readHalt(existing);
  if (until !== undefined && until <= now) return wanted;
  const reachesAll = compositions.length === 0 || wanted.compositions.length === 0;
  return {
    until: until === undefined || wanted.until === undefined ? undefined : Math.max(until, wanted.until),
    compositions: reachesAll ? [] : [...new Set([...compositions, ...wanted.compositions])],
  };
}

/** A failure in one namespace must not keep the others from being halted. */
function inEachNamespace(
  kubectl: Kubectl,
  flags: HaltFlags,
  terminal: Terminal,
  act: (namespace: string) => string,
): ExitCode {
  let exitCode: ExitCode = 0;
  const namespaces = flags.namespace ? [flags.namespace] : secretNamespaces(fetchRevisions(kubectl), flags);
  for (const namespace of namespaces) {
    try {
      terminal.print(`${namespace}: ${act(namespace)}`);
    } catch (error) {
      if (!isUsageError(error)) throw error;
      terminal.remark(`${namespace}: ${error.message}`);
      exitCode = 2;
    }
  }
  return exitCode;
}

/** A halt in another namespace, or for a mistyped name, would stop nothing, so both come from the cluster. */
export function secretNamespaces(
  revisions: readonly Value[],
  { composition: names = [] }: HaltFlags,
): string[] {
  const using = revisions.filter((revision) => stepOf(revision));
  const known = [...new Set(using.map(compositionOf))].sort();
  if (known.length === 0) throw new UsageError("no Composition has the function's step.");
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(
      `no Composition named ${unknown} has the function's step. These do: ${listed(known)}.`,
    );

  const namespaces = using
    .filter((revision) => names.length === 0 || names.includes(compositionOf(revision)))
    .map((revision) => stepOf(revision)?.at(['input', 'secretNamespace']).json())
    .flatMap((given) => inputSchema.shape.secretNamespace.safeParse(given).data ?? []);
  return [...new Set(namespaces)].sort();
}
