import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface CloudInitReport {
  /** The type and file name of each part, in order. */
  parts: [string, string][];
  /** The merged cloud-config. What JSON cannot hold, such as a date, is in Python's notation. */
  config: Record<string, unknown> | null;
  /** By file name, in the order in which they would run. */
  scripts: Record<string, string>;
  /** The shell scripts that `bootcmd` and `runcmd` become. */
  commands: { bootcmd?: string; runcmd?: string };
  warnings: string[];
  error: string | null;
}

/** A path inside Debian's unpacked cloud-init package. */
export function cloudInitPath(path: string): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const root = join(cache, 'function-userdata/cloud-init/root');
  if (!existsSync(root)) throw new Error('cloud-init is not unpacked. Run test/real/tools/cloud-init.sh.');
  return join(root, path);
}

/** What real cloud-init makes of each payload. It runs none of them. A call takes about a second, so batch them. */
export function readWithCloudInit(payloads: Uint8Array[]): CloudInitReport[] {
  const oracle = fileURLToPath(new URL('cloud-init-oracle.py', import.meta.url));
  const output = execFileSync('/usr/bin/python3', ['-B', oracle], {
    env: { PYTHONPATH: cloudInitPath('usr/lib/python3/dist-packages') },
    input: JSON.stringify(payloads.map((payload) => Buffer.from(payload).toString('base64'))),
    maxBuffer: 1 << 28,
  });
  return JSON.parse(output.toString());
}

/** The report on each item's payload, from one call. */
export function readEach<Item>(
  items: readonly Item[],
  payloadOf: (item: Item) => string | Uint8Array,
): [Item, CloudInitReport][] {
  const reports = readWithCloudInit(items.map((item) => Buffer.from(payloadOf(item))));
  return items.map((item, index) => [item, reports[index]]);
}

export function complaintsOf({ warnings, error }: CloudInitReport): string[] {
  return error === null ? warnings : [...warnings, error];
}

/** What a guest would act on. The scripts are in the order in which they would run. */
export function outcomeOf(report: CloudInitReport) {
  return {
    config: report.config ?? {},
    scripts: Object.values(report.scripts),
    complaints: complaintsOf(report),
  };
}
