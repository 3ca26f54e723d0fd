// Plays series of the server's own metrics to promtool, and sees which alerts fire.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Metrics } from '../../../src/server/metrics.js';
import { readYamlFile } from '../../support/examples.js';
import { run } from '../support/processes.js';
import { program, projectRoot } from '../support/programs.js';
import { scratchFolder } from '../support/sandbox.js';

const RULES = join(projectRoot, 'deploy/optional/alerts.yaml');
const MINUTES = 90;

const condition = (type, status, reason) => (metrics) => metrics.conditions.inc({ type, status, reason });
const healthy = (metrics) => {
  metrics.calls.inc({ outcome: 'ok' });
  metrics.callDuration.observe(0.002);
  condition('UserDataReady', 'False', 'Pending')(metrics);
  condition('UserDataReady', 'True', 'Available')(metrics);
  condition('UserDataCurrent', 'False', 'AwaitingApproval')(metrics);
  condition('UserDataCurrent', 'False', 'AwaitingWave')(metrics);
  condition('UserDataStalled', 'False', 'NotStalled')(metrics);
  metrics.refusedConnections.inc({ cause: 'handshake' });
};

/** What happens in a minute of each trouble. */
const TROUBLES = {
  UserDataRolloutStalled: condition('UserDataStalled', 'True', 'HookFailed'),
  UserDataNotReady: condition('UserDataReady', 'False', 'SourceNotFound'),
  UserDataChangeBlocked: condition('UserDataCurrent', 'False', 'Blocked'),
  UserDataRolloutHalted: condition('UserDataCurrent', 'False', 'Halted'),
  FunctionUserDataCallsFailing: (metrics) => metrics.calls.inc({ outcome: 'bug' }),
  FunctionUserDataSlow: (metrics) => metrics.callDuration.observe(2),
  FunctionUserDataRefusingConnections: (metrics) =>
    metrics.refusedConnections.inc({ cause: 'outside_validity' }),
};

/** Scrapes a real registry once a minute. */
async function scrape(eachMinute, minutes = MINUTES) {
  const metrics = new Metrics();
  const series = new Map<string, string[]>();
  for (let minute = 0; minute <= minutes; minute++) {
    eachMinute(metrics, minute);
    for (const [, name, value] of (await metrics.registry.metrics()).matchAll(/^(function_\S+) (\S+)$/gm)) {
      series.set(name, [...(series.get(name) ?? Array(minute).fill('_')), value]);
    }
  }
  return [...series].map(([name, values]) => ({ series: name, values: values.join(' ') }));
}

/** Demands that exactly these alerts have fired at any time. */
async function expectAlerts(series, alerts: string[]) {
  const file = join(scratchFolder('alerts'), 'test.json');
  const check = {
    expr: `group by (alertname) (max_over_time(ALERTS{alertstate="firing"}[${MINUTES}m]))`,
    eval_time: `${MINUTES}m`,
    exp_samples: alerts.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  };
  const tests = [{ interval: '1m', input_series: series, promql_expr_test: [check] }];
  writeFileSync(file, JSON.stringify({ rule_files: [RULES], tests }));
  expect(await run(program('promtool'), ['test', 'rules', file])).toContain('SUCCESS');
}

test('the rules are valid, and each is tested here', async () => {
  expect(await run(program('promtool'), ['check', 'rules', RULES])).toContain('SUCCESS');
  const alerts = readYamlFile('deploy/optional/alerts.yaml')[0].groups[0].rules.map(({ alert }) => alert);
  expect(alerts).toEqual([...Object.keys(TROUBLES), 'FunctionUserDataDown']);
});

test('a healthy server raises no alert, busy or idle', async () => {
  await expectAlerts(await scrape(healthy), []);
  await expectAlerts(await scrape(() => undefined), []);
});

test.each(Object.entries(TROUBLES))(
  '%s fires on lasting trouble, and not on two minutes of it',
  async (alert, trouble) => {
    const until = (end) => (metrics, minute) => {
      healthy(metrics);
      if (minute >= 5 && minute < end) trouble(metrics);
    };
    await expectAlerts(await scrape(until(Infinity)), [alert]);
    await expectAlerts(await scrape(until(7)), []);
  },
);

test('FunctionUserDataDown fires when the scrapes stop', async () => {
  await expectAlerts(await scrape(healthy, 30), ['FunctionUserDataDown']);
});
