// Runs Argo CD's check in the Lua interpreter that Argo CD embeds, and Flux's in a CEL evaluator.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCelError, run as evaluateCel } from '@bufbuild/cel';
import { expect, test } from '@jest/globals';
import { PROBLEM_REASONS } from '../../../src/model/problem.js';
import { CURRENT_REASONS } from '../../../src/rollout/report/messages.js';
import { readYamlFile } from '../../support/examples.js';
import { run } from '../support/processes.js';
import { program } from '../support/programs.js';
import { scratchFolder } from '../support/sandbox.js';

const toLua = (value) =>
  typeof value !== 'object'
    ? JSON.stringify(value)
    : `{${Object.entries(value).map(([key, item]) => (Array.isArray(value) ? '' : `["${key}"]=`) + toLua(item))}}`;

async function argoHealth(xr) {
  const [script] = Object.values(readYamlFile('deploy/optional/argocd-health.yaml')[0].data);
  const file = join(scratchFolder('lua'), 'health.lua');
  // By default Argo CD gives a script none of these libraries.
  const prelude = `string, math, io = nil, nil, nil\nobj = ${toLua(xr)}`;
  writeFileSync(
    file,
    `${prelude}\nlocal result = (function()\n${script}\nend)()\nprint(result.status, result.message)`,
  );
  const [status, message] = (await run(program('glua'), [file])).replace(/\n$/, '').split('\t');
  return { status, message };
}

/** Flux takes the first of these expressions that is true. */
function fluxHealth(xr) {
  const [expressions] = readYamlFile('deploy/optional/flux-health.yaml')[0].spec.healthCheckExprs;
  const holds = (name) => {
    const result = evaluateCel(expressions[name], xr);
    if (isCelError(result)) throw result;
    return result;
  };
  return ['inProgress', 'failed', 'current'].find(holds) ?? 'inProgress';
}

/** A healthy XR, but for these conditions. */
function xrWith(changed) {
  const conditions = {
    Synced: ['True', 'ReconcileSuccess', { observedGeneration: 2 }],
    Ready: ['True', 'Available'],
    UserDataReady: ['True', 'Available'],
    UserDataCurrent: ['True', 'UpToDate'],
    ...changed,
  };
  return {
    metadata: { generation: 2 },
    status: {
      conditions: Object.entries(conditions).flatMap(([type, given]) =>
        given ? { type, status: given[0], reason: given[1], message: `about ${type}`, ...given[2] } : [],
      ),
    },
  };
}

const WELL = ['Healthy', 'current'];
const FAILED = ['Degraded', 'failed'];
/** Neither tool applies another commit meanwhile. */
const WAITED_FOR = ['Progressing', 'inProgress'];

/** The health of an XR that is Ready, and of one that is not. No reason of a rollout may be waited for. */
const BY_CURRENT_REASON = {
  Blocked: [FAILED, FAILED],
  Replacing: [WELL, WELL],
  AwaitingTurn: [WELL, WELL],
  Halted: [WELL, FAILED],
  AwaitingApproval: [WELL, FAILED],
  AwaitingWave: [WELL, FAILED],
  AwaitingWindow: [WELL, FAILED],
  ReinstallRequired: [WELL, WAITED_FOR],
  // UserDataReady tells whether that is trouble.
  SourceUnavailable: [WELL, WAITED_FOR],
  Ignored: [WELL, WAITED_FOR],
  UpToDate: [WELL, WAITED_FOR],
};

test('every reason of UserDataCurrent is tested here', () => {
  expect(Object.keys(BY_CURRENT_REASON)).toEqual(expect.arrayContaining(Object.keys(CURRENT_REASONS)));
});

test.each(Object.entries(BY_CURRENT_REASON))(
  'UserDataCurrent with the reason %s',
  async (reason, [[argo, flux], whenUnready]) => {
    const UserDataCurrent = [CURRENT_REASONS[reason] ?? 'False', reason];
    const xr = xrWith({ UserDataCurrent });
    expect(await argoHealth(xr)).toEqual({ status: argo, message: 'about UserDataCurrent' });
    expect(fluxHealth(xr)).toBe(flux);

    const unready = xrWith({ UserDataCurrent, Ready: ['False', 'Creating'] });
    expect([(await argoHealth(unready)).status, fluxHealth(unready)]).toEqual(whenUnready);
  },
);

test.each(PROBLEM_REASONS)('UserDataReady with the reason %s', async (reason) => {
  const xr = xrWith({ UserDataReady: ['False', reason] });
  const [argo, flux] = reason === 'Pending' ? WAITED_FOR : FAILED;
  expect(await argoHealth(xr)).toEqual({ status: argo, message: 'about UserDataReady' });
  expect(fluxHealth(xr)).toBe(flux);
});

test.each([
  [
    'a stalled turn',
    { UserDataStalled: ['True', 'HookFailed'], UserDataCurrent: ['False', 'Replacing'] },
    'Degraded',
    'failed',
  ],
  ['a finished rollout', { UserDataStalled: ['False', 'NotStalled'] }, 'Healthy', 'current'],
  ['machines that are not ready', { Ready: ['False', 'Creating'] }, 'Progressing', 'inProgress'],
  ['a failed reconcile', { Synced: ['False', 'ReconcileError'] }, 'Degraded', 'inProgress'],
  [
    'a failed reconcile, as its claim shows it',
    { UserDataReady: ['Unknown', 'FatalError'], UserDataCurrent: ['Unknown', 'FatalError'] },
    'Degraded',
    'inProgress',
  ],
  ['a pause', { Synced: ['False', 'ReconcilePaused'], Ready: ['False', 'Creating'] }, 'Healthy', 'current'],
  [
    'a pause during a stalled turn',
    { Synced: ['False', 'ReconcilePaused'], UserDataStalled: ['True', 'HookFailed'] },
    'Degraded',
    'failed',
  ],
  [
    'a turn whose new Secret is not there yet',
    { UserDataReady: ['False', 'Pending'], UserDataCurrent: ['False', 'Replacing'] },
    'Healthy',
    'current',
  ],
  [
    'a new spec',
    { Synced: ['True', 'ReconcileSuccess', { observedGeneration: 1 }] },
    'Progressing',
    'inProgress',
  ],
  ['no generation, as on Crossplane 1.x', { Synced: ['True', 'ReconcileSuccess'] }, 'Healthy', 'current'],
  ['no user data', { UserDataReady: undefined, UserDataCurrent: undefined }, 'Healthy', 'current'],
])('an XR with %s', async (_, conditions, argo, flux) => {
  const xr = xrWith(conditions);
  expect([(await argoHealth(xr)).status, fluxHealth(xr)]).toEqual([argo, flux]);
});

test('Argo CD finds a new XR, which has no status yet, progressing', async () => {
  expect((await argoHealth({ metadata: { generation: 1 } })).status).toBe('Progressing');
});
