// cloud-init joins all parts' commands into one script, and fails only if the last command does. A later part would
// so hide the failure of an earlier one from a hook that asks cloud-init how the boot went.
import { isOutOfSight } from '../checks/across-parts.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { CLOUD_CONFIG, MERGE_TYPE } from '../formats.js';
import type { Operation } from '../json/patch.js';
import type { Attachment } from '../mime/write.js';
import type { Part } from '../part.js';
import { COMMAND_LISTS, type CommandList } from '../template/commands.js';
import { field, itemsOf } from '../yaml/nodes.js';

/** The command that goes between two parts, and acts on the status of the one before it. */
const GUARDS: Record<CommandList, string> = {
  runcmd: '(exit $?) || exit',
  // bootcmd also runs at every later boot, which nothing judges. So the other parts still run, and it fails at its end.
  bootcmd: "(exit $?) || trap 'exit 1' EXIT",
};

/** For each part that needs one, the extra part to put before it. */
export function guardsFor(parts: readonly Part[]): Map<Part, Attachment[]> {
  const guards = new Map<Part, Attachment[]>();
  for (const name of COMMAND_LISTS) {
    // A guard would shift the index by which a JSON patch addresses a command.
    const byIndex = ({ path }: Operation) => path.startsWith(`/${name}/`) && path !== `/${name}/-`;
    if (parts.some(({ patch }) => patch?.some(byIndex))) continue;
    let previous: Part | undefined;
    for (const part of parts.filter((it) => mayAddTo(name, it))) {
      // Inside a block or a here-document that spans two parts, a guard would change what they do.
      if (previous && !previous.summary?.commands[name]?.isOpen) {
        guards.set(part, [...(guards.get(part) ?? []), guardPart(name, part)]);
      }
      previous = part;
    }
  }
  return guards;
}

function mayAddTo(name: CommandList, part: Part): boolean {
  if (part.config) return itemsOf(field(part.config.root, name)).length > 0;
  return part.patch?.some(({ path }) => path === `/${name}/-`) ?? isOutOfSight(part);
}

function guardPart(name: CommandList, { config }: Part): Attachment {
  const rule = config?.lists === 'prepend' ? MERGE_TYPE.replace('append', 'prepend') : MERGE_TYPE;
  const body = Buffer.from(`#cloud-config\n${name}: [${JSON.stringify(GUARDS[name])}]\n`);
  return { type: CLOUD_CONFIG, headers: [['Merge-Type', rule]], body };
}

/** Inside one part, too, only the last command counts. Stopping at the others would change what the part does. */
export function noteUnseenFailures(parts: readonly Part[], inspection: Inspection): void {
  for (const { text, summary, config } of parts) {
    const runcmd = summary?.commands.runcmd;
    if (!runcmd || !config) continue;
    if (/^set -\w*e/m.test(runcmd.script)) return;
    if (itemsOf(field(config.root, 'runcmd')).length < 2) continue;
    const detail =
      'cloud-init fails only if the last of these commands does; to verify them all, begin with "set -e"';
    inspection.note(text, runcmd.start, detail);
    return;
  }
}
