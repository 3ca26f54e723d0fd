// Content goes only to the machine: with --debug on, and down every error path.
import { expect, test } from '@jest/globals';
import * as mistakes from '../content/mistakes.js';
import { config, recipeOf, script } from '../content/recipes.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { startFunction } from '../support/server.js';
import { encodeRequest, type Body, type PlainRequest } from '../support/wire.js';
import { requestFor, requestOf, secretOf } from './requests.js';

const { CANARY } = mistakes;
const GOOD = config(`hostname: ${CANARY}`);
const boot = { userdataSecretRef: { name: 'boot' } };

const onKind = (title: string, content: string, spec: Body = boot) =>
  requestOf({ spec, machines: { machine: machineOf(kindRow(title)) }, secrets: [secretOf('boot', content)] });
const withSecret = (fields: Body) =>
  requestOf({ spec: boot, secrets: [{ ...secretOf('boot', GOOD), ...fields }] });
const withValue = (template: string, value: string | Buffer) =>
  requestFor(recipeOf(template, { values: { a: value } }));
const withEntry = (entry: Body) => requestOf({ input: { machines: [entry] }, spec: { list: [CANARY] } });

function requests(): PlainRequest[] {
  const contents = Object.values(mistakes).flatMap((it) =>
    Array.isArray(it) ? it.map(([, source]) => source) : [],
  );
  return [
    ...contents.map((source) => requestFor(recipeOf(source))),
    onKind('GCP', GOOD),
    onKind('GCP', config(`${CANARY}: 1`, `${CANARY}: 2`)),
    onKind('native', script(CANARY.repeat(50_000))),
    onKind('Hetzner', `{"ignition": {"version": "3.4.0"}, "a": "\${${CANARY}}"}`),
    onKind('jet', GOOD, { customdata: CANARY }),
    onKind('Metal3', GOOD, { networkdata: `[${CANARY}` }),
    onKind('GCP', GOOD, { networkdata: CANARY }),
    onKind('GCP', GOOD, { userdata: GOOD, userData: GOOD }),
    onKind('GCP', GOOD, { userdata: [GOOD] }),
    onKind('GCP', GOOD, { userdataSecretRef: GOOD }),
    onKind('GCP', GOOD, { userdataSecretRef: { name: GOOD, key: GOOD, encoding: GOOD } }),
    onKind('GCP', GOOD, { userdataSecretRef: { name: 'boot', namespace: 'team-b' } }),
    onKind('GCP', GOOD, { userdataSecretRef: { name: 'boot', key: 'other' } }),
    onKind('GCP', GOOD, { userdataSecretRef: { name: 'other' } }),
    onKind('GCP', GOOD, { userdataSecretRef: { name: 'boot', encoding: 'Base64' } }),
    requestOf({ spec: { userdata: GOOD }, machines: {} }),
    { ...withSecret({}), requiredResources: {} },
    withSecret({ data: { userdata: GOOD } }),
    withSecret({ data: { userdata: { nested: CANARY } } }),
    withSecret({ type: 'kubernetes.io/service-account-token' }),
    withValue(script('echo ((values.a))'), `$(${CANARY})`),
    withValue(script('echo ((values.a))'), Buffer.from(`${CANARY}\xff`, 'latin1')),
    withValue(script(`echo ((values.a | ${CANARY}))`), CANARY),
    withValue(script(`echo ((values.${CANARY}))`), CANARY),
    withValue(config('runcmd:', '- echo ((values.a))'), `${CANARY}; id`),
    withEntry({ userData: [GOOD] }),
    withEntry({ userData: GOOD }),
    withEntry({ userData: [{ inline: GOOD, template: GOOD }], onChange: GOOD, settle: GOOD }),
    withEntry({ userData: [{ inline: GOOD }], values: { a: { fromCompositeFieldPath: 'spec.list' } } }),
    requestOf({
      spec: boot,
      machines: Object.fromEntries(
        [...'abcdefghijklmnopqrstuvwxyz'].map((it) => [it, machineOf(kindRow('GCP'))]),
      ),
      secrets: [secretOf('boot', script(CANARY.repeat(40_000)))],
    }),
  ];
}

/** As text, and as base64 at each of the three places where it can begin. */
const SPELLINGS = [
  CANARY,
  ...['', 'x', 'xx'].map((lead) => btoa(lead + CANARY).slice(lead ? lead.length + 1 : 0, 8)),
];

test('no log, result, condition, annotation, metric or error holds any content', async () => {
  const server = await startFunction(['--insecure', '--debug']);
  const client = server.connect();
  const told: unknown[] = [];
  const reasons = new Set<string>();
  try {
    for (const request of requests()) {
      const { desired, ...rest } = await client.run(request);
      told.push(rest, ...Object.values(desired.resources).map(({ resource }) => resource.metadata));
      reasons.add((rest.conditions[0] ?? rest.results[0]).reason);
    }
    const cutShort = encodeRequest(onKind('GCP', GOOD, { userdata: GOOD })).subarray(0, -3);
    told.push(await client.call(cutShort).catch(String), await server.metrics());
  } finally {
    client.close();
    await server.stop();
  }
  expect(server.output()).toContain('Answered');
  const lines = [...told.map((it) => JSON.stringify(it ?? null)), ...server.output().split('\n')];
  expect(lines.filter((line) => SPELLINGS.some((it) => line.includes(it)))).toEqual([]);
  expect([...reasons].sort().join(' ')).toBe(
    'Available InvalidContent InvalidInput InvalidSource KeyNotFound NamespaceNotAllowed Pending SourceNotFound TooLarge Unsupported Unused',
  );
});
