import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { checkCommand } from './check/command.js';
import { previewCommand } from './preview/command.js';
import { serveCommand } from './serve.js';
import { UsageError } from './usage-error.js';

const program = new Command('function-userdata')
  .description('Delivers user data from Secrets and ConfigMaps to the machines of a Crossplane Composition.')
  .version(manifest.version)
  .addCommand(serveCommand(), { isDefault: true })
  .addCommand(previewCommand())
  .addCommand(checkCommand());

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`function-userdata: ${error.message}`);
  process.exitCode = 2;
}
