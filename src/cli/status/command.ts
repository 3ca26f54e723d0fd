import { Command } from 'commander';
import { outputOption } from '../command-line.js';
import type { Terminal } from '../terminal.js';
import type { StatusFlags } from './status.js';

export function statusCommand(terminal: Terminal): Command {
  return new Command('status')
    .description('show which machines do not run their current user data, and why')
    .argument(
      '<file...>',
      'YAML or JSON files, folders or "-": XRs, machines and tickets, as kubectl get prints them',
    )
    .option('--all', 'also list every machine, with the version of each part that it runs')
    .addOption(outputOption('json is for scripts', 'json'))
    .action(async (paths: string[], flags: StatusFlags) => {
      const { status } = await import('../commands.js');
      terminal.setExitCode(status(paths, flags, terminal));
    });
}
