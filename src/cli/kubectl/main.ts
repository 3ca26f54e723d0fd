// The entry point of the kubectl plugin, which is bundled as dist/kubectl-userdata.js.
import { Command, InvalidArgumentError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { duration } from '../../input/scalars.js';
import { outputOption, repeatedOption, runCommandLine } from '../command-line.js';
import { type ExitCode, processTerminal } from '../terminal.js';
import { approve } from './approve.js';
import { timeIn } from '../../rollout/store/halt.js';
import { halt, type HaltFlags, resume } from './halt.js';
import { type ConnectionFlags, Kubectl } from './kubectl.js';
import { removeStep } from './remove-step.js';
import { type PluginFlags, Selection } from './selection.js';
import { rebuild } from './rebuild.js';
import { status } from './status.js';

const terminal = processTerminal();
const program = new Command('kubectl userdata')
  .description("Shows and steers the rollout of user data to the machines of Crossplane's XRs.")
  .version(manifest.version);

function command(name: string): Command {
  return program
    .command(name)
    .option('--context <name>', 'the kubeconfig context to use')
    .option('--kubeconfig <file>', 'the kubeconfig file to use');
}

/** A command that selects XRs as `kubectl get` does. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Commander's flags are untyped.
function selecting<Flags>(
  name: string,
  run: (selection: Selection, flags: Flags) => Promise<ExitCode>,
): Command {
  return command(name)
    .argument('<kind>', 'the kind of the XRs or of their claims, or KIND/NAME')
    .argument('[name...]', 'only these')
    .option('-n, --namespace <namespace>', "look in this namespace, and not the context's")
    .option('-A, --all-namespaces', 'look in every namespace')
    .option('-l, --selector <labels>', 'only those with these labels')
    .action(async (kind: string, names: string[], flags: PluginFlags & Flags) => {
      terminal.setExitCode(await run(new Selection([kind, ...names], flags, terminal), flags));
    });
}

function durationFlag(text: string): number {
  const { data } = duration.safeParse(text);
  if (!data) throw new InvalidArgumentError('Write it as 30s, 10m or 2h.');
  return data;
}

function untilFlag(text: string): number {
  const time = timeIn(text) ?? Date.now() + (duration.safeParse(text).data ?? NaN);
  if (Number.isNaN(time)) throw new InvalidArgumentError('Write it as 2h, or as 2027-01-04T08:00:00+01:00.');
  if (time <= Date.now()) throw new InvalidArgumentError('That time has passed.');
  return time;
}

selecting('status', status)
  .description('show which machines do not run their current user data, and why')
  .option('--all', 'also list every machine, with the version of each part that it runs')
  .option(
    '-w, --watch',
    'keep showing progress, until the rollout ends (exit 0), fails (1) or waits for a person (3)',
  )
  .option('--timeout <duration>', 'with --watch, exit 1 after this long', durationFlag)
  .addOption(outputOption('json is for scripts', 'json'));

selecting('approve', approve)
  .description('approve the changes that await approval, after showing them')
  .option('--skip-waves', 'also let them, and changes that await a wave, go ahead of the earlier waves')
  .option('-y, --yes', 'do not ask first');

selecting('rebuild', rebuild)
  .description('replace or reinstall machines with unchanged user data, each in its turn')
  .addOption(
    repeatedOption(
      '-m, --machine <name>',
      'a composition resource name, in which * stands for any text',
      'none',
    ),
  )
  .option('-y, --yes', 'do not ask first');

const SECRET_NAMESPACE = [
  '-n, --namespace <namespace>',
  "only for inputs with this secretNamespace, and without reading the cluster's Compositions",
] as const;

command('halt')
  .description('let no turn begin, and no live machine or template be written')
  .option('--until <time>', 'a duration, or a time in RFC 3339', untilFlag)
  .addOption(repeatedOption('--composition <name>', 'only the XRs of this Composition', 'all'))
  .option(...SECRET_NAMESPACE)
  .action((flags: ConnectionFlags & HaltFlags) => {
    terminal.setExitCode(halt(new Kubectl(flags), flags, terminal));
  });

command('resume')
  .description('lift every halt that the command halt has set')
  .option(...SECRET_NAMESPACE)
  .action((flags: ConnectionFlags & HaltFlags) => {
    terminal.setExitCode(resume(new Kubectl(flags), flags, terminal));
  });

command('remove-step')
  .description(
    "take the function out of a Composition and keep its machines' user data: run it before the edit, and after",
  )
  .argument('<composition>', "the Composition's name")
  .option('--cancel', 'keep the step after all, and resume the XRs that the first run paused')
  .action(async (name: string, flags: ConnectionFlags & { cancel?: boolean }) => {
    terminal.setExitCode(await removeStep(new Kubectl(flags), name, flags, terminal));
  });

await runCommandLine(program, process.argv.slice(2), terminal);
