import { Command } from 'commander';
import { outputOption, repeatedOption } from '../command-line.js';
import type { Terminal } from '../terminal.js';
import type { PreviewFlags } from './preview.js';

export function previewCommand(terminal: Terminal): Command {
  return new Command('preview')
    .description('show what each machine would get, with no cluster')
    .argument(
      '<file...>',
      'YAML files, folders or "-": machines, Secrets, ConfigMaps, and optionally XRs and an Input or Composition. The output of "crossplane render" will do for the machines',
    )
    .addOption(
      repeatedOption(
        '--observed <file>',
        'live machines and their Secrets, to see what a change would do',
        'none',
      ),
    )
    .option('--diff', 'show how the content differs from what the observed machines have')
    .option('--show-content', 'print the content too')
    .addOption(outputOption('yaml prints the desired resources, content included', 'json', 'yaml'))
    .action(async (paths: string[], flags: PreviewFlags) => {
      const { preview } = await import('../commands.js');
      terminal.setExitCode(preview(paths, flags, terminal));
    });
}
