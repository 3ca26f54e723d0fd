import { Command, Option } from 'commander';
import type { CheckFlags } from './check.js';

export function checkCommand(): Command {
  return new Command('check')
    .description('find the mistakes in user data, with no cluster')
    .argument('<file...>', 'files, folders or "-": user data, or manifests of Secrets and ConfigMaps')
    .option('--kind <kind>', 'also check that this kind of machine can carry it: Kind or Kind.group')
    .addOption(
      new Option('--key <key>', 'check only this key of Secrets and ConfigMaps; may be repeated')
        .argParser((key, earlier: readonly string[]) => [...earlier, key])
        .default([], 'those that look like user data'),
    )
    .addOption(
      new Option('-o, --output <format>', 'how to print the findings')
        .choices(['text', 'json'])
        .default('text'),
    )
    .action(async (paths: string[], flags: CheckFlags) => {
      // Loaded here, so that the server starts without it.
      const { check } = await import('./check.js');
      check(paths, flags);
    });
}
