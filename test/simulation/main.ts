// npm run simulate: drives the real handler through seeded episodes of faults. See --help.
import { Command } from 'commander';
import { callDirectly } from '../fake-cluster/calls.js';
import { BLINDFOLDS, blindfolded } from './blindfolds.js';
import { Episode } from './episode.js';
import { rollOutFleet } from './fleet.js';
import { narrate } from './narration.js';
import { Violation } from './violation.js';
import { waitingCost } from './waiting.js';

const BAR_WIDTH = 30;

const options = new Command('simulate')
  .option('--reconciles <count>', 'how many to run', Number, 1_000_000)
  .option('--from <seed>', 'the first seed (default: 1)', Number)
  .option('--to <seed>', 'the last seed, so that several processes can share a run', Number, Infinity)
  .option('--keep-going', 'list every seed that breaks a rule, instead of stopping at the first')
  .option('--replay <seed>', 'run one seed, and print all that happens', Number)
  .option('--without <rule>', 'hide a safety rule from the function, but not from the referee')
  .option('--check-referee', 'hide each rule in turn, and find a seed in which the referee objects')
  .option(
    '--fleet <xrs>',
    'roll one edit through this many XRs under watches and TTLs, and count the work',
    Number,
  )
  .option(
    '--first-wave <xrs>',
    'count instead what it costs that fleet to wait for a wave of this many more',
    Number,
  )
  .option('--max-unavailable <count>', 'the budget of that fleet', Number, 10)
  .parse()
  .opts();

const call = options.without ? blindfolded(options.without) : callDirectly;

if (options.firstWave) measureWaiting();
else if (options.fleet) measureFleet();
else if (options.replay !== undefined) replay(options.replay);
else if (options.checkReferee)
  (options.without ? [options.without] : Object.keys(BLINDFOLDS)).forEach(findCatchingSeed);
else runSeeds();

function failureOf(episode: Episode): Error | undefined {
  try {
    episode.run();
    return undefined;
  } catch (error) {
    return error;
  }
}

function report(seed: number, error: Error): void {
  if (error instanceof Violation) console.log(`Seed ${seed} broke a rule: ${error.message}.`);
  else console.log(`Seed ${seed} threw:`, error);
  process.exitCode = 1;
}

function measureFleet(): void {
  const { fleet: xrs, maxUnavailable } = options;
  const figures = rollOutFleet(call, { xrs, maxUnavailable, onProgress: progressBar() });
  for (const [name, figure] of Object.entries(figures)) console.log(`${name}: ${Number(figure.toFixed(1))}`);
}

function measureWaiting(): void {
  const { firstWave: first, fleet: later = 10 * first, maxUnavailable } = options;
  for (const [name, { minutes, reconciles }] of Object.entries(
    waitingCost(call, { first, later, maxUnavailable }),
  ))
    console.log(`${name}: ${reconciles.toFixed(1)} reconciles in ${minutes.toFixed(1)} minutes`);
}

function replay(seed: number): void {
  const episode = new Episode(seed, call);
  narrate(episode);
  const error = failureOf(episode);
  if (error) report(seed, error);
}

function runSeeds(): void {
  const totals = { episodes: 0, reconciles: 0, disruptions: 0 };
  const showProgress = progressBar();
  for (let seed = options.from ?? 1; seed <= options.to && totals.reconciles < options.reconciles; seed++) {
    const episode = new Episode(seed, call);
    const error = failureOf(episode);
    if (error) report(seed, error);
    if (error && !options.keepGoing) break;
    totals.episodes++;
    totals.reconciles += episode.reconciles;
    totals.disruptions += episode.referee.disruptions;
    showProgress(Math.min(1, totals.reconciles / options.reconciles));
  }
  const { reconciles, episodes, disruptions } = totals;
  const without = options.without ? ` --without ${options.without}` : '';
  const verdict = process.exitCode
    ? `to replay a seed, run npm run simulate -- --replay SEED${without}`
    : 'no rule was broken.';
  console.log(
    `${reconciles} reconciles in ${episodes} episodes, with ${disruptions} disruptions: ${verdict}`,
  );
}

function findCatchingSeed(rule: string): void {
  const { breaks, matters } = BLINDFOLDS[rule];
  let reconciles = 0;
  for (let seed = options.from ?? 1; reconciles < options.reconciles; seed++) {
    const episode = new Episode(seed, blindfolded(rule));
    if (
      !matters(
        episode.setup,
        episode.faults.map(([name]) => name),
      )
    )
      continue;
    const error = failureOf(episode);
    reconciles += episode.reconciles;
    if (error instanceof Violation && breaks.test(error.message)) {
      console.log(
        `Without ${rule}, seed ${seed} broke a rule after ${episode.reconciles} reconciles: ${error.message}.`,
      );
      return;
    }
  }
  console.log(`Without ${rule}, nothing went wrong in ${reconciles} reconciles.`);
  process.exitCode = 1;
}

/** A log gets a line for each tenth, and a terminal one line that is redrawn. */
function progressBar(): (done: number) => void {
  const { isTTY } = process.stderr;
  let shown = -1;
  return (done) => {
    const step = Math.floor(done * (isTTY ? 1000 : 10));
    if (step === shown) return;
    shown = step;
    const bar = '#'.repeat(done * BAR_WIDTH).padEnd(BAR_WIDTH, '-');
    process.stderr.write(`[${bar}] ${Math.floor(done * 100)}%${isTTY ? '\r' : '\n'}`);
  };
}
