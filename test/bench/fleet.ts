// npm run bench -- fleet: what a rollout costs on real Crossplane. See --help.
import { Command, InvalidArgumentError } from 'commander';
import { MAX_UNAVAILABLE, measureRollout, type Rollout, UNAVOIDABLE_SECONDS } from './fleet-rollout.js';
import { figure, printTable, target } from './measure.js';

const DEFAULT_TTL_SECONDS = 60;

const perMachine = ({ reconciles, size }: Rollout) => reconciles / size;
/** Without the one reconcile per ttl that an idle XR costs anyway. */
const beyondIdle = (rollout: Rollout) => perMachine(rollout) - rollout.seconds / DEFAULT_TTL_SECONDS;

const COLUMNS: Record<string, (rollout: Rollout) => number> = {
  Seconds: (it) => it.seconds,
  'Reconciles per machine': perMachine,
  'Beyond idle': beyondIdle,
  'Calls per machine': (it) => it.calls / it.size,
  "Crossplane's CPU seconds": (it) => it.crossplaneCpu,
  'Most admitted': (it) => it.mostAdmitted,
  'Most tickets': (it) => it.ticketsAtPeak,
  'Most tickets after the rush': (it) => it.ticketsAfterRush,
  'XRs with an open breaker': (it) => it.openBreakers,
};

/** Prints each target for which the sizes were run. */
function judge(current: Map<number, Rollout>) {
  const [lone, at30, at100, at300] = [1, 30, 100, 300].map((size) => current.get(size));
  const rows: [measure: string, value: number, bound: 'at least' | 'at most', limit: number][] = [];
  if (at100) rows.push(['Reconciles per replaced machine at 100 XRs', perMachine(at100), 'at most', 20]);
  if (at30 && at300) {
    rows.push([
      'Reconciles beyond idle at 300 XRs, times those at 30',
      beyondIdle(at300) / beyondIdle(at30),
      'at most',
      1.25,
    ]);
  }
  if (lone)
    rows.push(["Seconds that a lone XR's turn adds", lone.seconds - UNAVOIDABLE_SECONDS, 'at most', 4]);
  // XRs that find a free place at the same moment all take it, so "about twice" allows half a budget more.
  const tickets = Math.max(...[...current.values()].map((it) => it.ticketsAfterRush));
  rows.push(['Tickets in a request after the first rush', tickets, 'at most', 2.5 * MAX_UNAVAILABLE]);

  const cells = rows.map(([measure, value, bound, limit]) => [measure, value, `${bound} ${limit}`]);
  printTable('The targets for a rollout', ['Measure', 'Result', 'Target'], cells);
  for (const [measure, value, bound, limit] of rows) {
    target(
      bound === 'at least' ? value >= limit : value <= limit,
      `${measure}: ${figure(value)}, not ${bound} ${limit}`,
    );
  }
}

function parseSizes(text: string) {
  if (!/^[1-9]\d*(,[1-9]\d*)*$/.test(text))
    throw new InvalidArgumentError('Give numbers of XRs, such as 30,1000.');
  return text.split(',').map(Number);
}

export async function measureFleet(args: string[]) {
  const { sizes } = new Command('npm run bench -- fleet')
    .option(
      '--sizes <list>',
      'how many XRs each rollout has, separated by commas',
      parseSizes,
      [1, 30, 100, 300],
    )
    .parse(args, { from: 'user' })
    .opts<{ sizes: number[] }>();

  const rollouts = new Map<number, Rollout>();
  for (const size of sizes) {
    rollouts.set(size, await measureRollout(size));
    // A whole run takes many minutes, and a later failure must not lose this result.
    console.error(JSON.stringify(rollouts.get(size)));
  }
  printTable(
    `Rollouts with maxUnavailable: ${MAX_UNAVAILABLE}`,
    ['XRs', ...Object.keys(COLUMNS)],
    [...rollouts].map(([size, it]) => [String(size), ...Object.values(COLUMNS).map((column) => column(it))]),
  );
  judge(rollouts);
}
