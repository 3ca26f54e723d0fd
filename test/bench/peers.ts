// One reconcile, against the Go functions that people use for this today and against the floor.
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { decodeResponse, encodeRequest, type Body, type PlainRequest } from '../support/wire.js';
import { medians, printTable, repeat, target } from './measure.js';
import { startServer, type Server } from './servers.js';
import { assertDelivered, cloudConfig, MACHINE, renewer, requestOf, settledWorld } from './workload.js';

/** How many times as fast as function-go-templating, by the number of machines. */
const SPEED_TARGETS = { 1: 2, 10: 5, 100: 7 };
const TEMPLATE_SPEED_TARGETS = { new: 1.5, cached: 8 };
const FLOOR_TIME_TARGET = 1.5;
const FLOOR_MEMORY_TARGET = 1.25;
const CONTENT = cloudConfig(8192);
const TEMPLATED_MACHINES = 100;
/** V8 takes thousands of calls to optimise a handler. */
const JIT_WARM_UP_MS = 5000;
/** Long enough for V8 to give back the memory that starting took. */
const IDLE_MS = 12_000;

function templateInput(machines: number, prelude: string, secret: string, userData = '$content'): Body {
  const machine = stringify({
    ...MACHINE,
    metadata: {
      annotations: { 'gotemplating.fn.crossplane.io/composition-resource-name': 'machine-{{ $n }}' },
    },
  });
  const template = `${prelude}
{{- $text := ${secret}.data.userdata | b64dec }}
{{- $content := $text | toJson }}
{{- range $n := until ${machines} }}
---
${machine.replace('  forProvider:\n', (line) => `${line}    userData: {{ ${userData} }}\n`)}
{{- end }}`;
  return {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
}

const FETCH = `apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  boot:
    apiVersion: v1
    kind: Secret
    namespace: {{ .observed.composite.resource.metadata.namespace }}
    matchName: {{ .observed.composite.resource.spec.userdataSecretRef.name }}`;

const FETCHED = '(index .requiredResources.boot.items 0).resource';

const EXTRA_RESOURCES_INPUT = {
  apiVersion: 'extra-resources.fn.crossplane.io/v1beta1',
  kind: 'Input',
  spec: {
    extraResources: [
      {
        apiVersion: 'v1',
        kind: 'Secret',
        namespace: 'team-a',
        into: 'boot',
        type: 'Reference',
        ref: { name: 'boot' },
      },
    ],
  },
};

type Calls = [Server, PlainRequest][];

/** The calls of one reconcile, for each way. A Go template composes the machines too, which spares it a step. */
async function waysFor(machines: number, servers: Record<string, Server>): Promise<Calls[]> {
  const request = await requestOf(await settledWorld({ machines, data: { userdata: CONTENT } }));
  const { observed, capabilities } = request;
  const answer = { boot: Object.values(request.requiredResources)[0] };
  const { userdata, floor, templating, extra } = servers;

  const oneStep = templateInput(machines, FETCH, FETCHED);
  const fetching = { observed, capabilities, input: EXTRA_RESOURCES_INPUT, requiredResources: answer };
  // It reads only extra_resources, which Crossplane's first call leaves empty.
  const fetched = { ...fetching, extraResources: answer };
  const { context } = await extra.run(fetched);
  const second = templateInput(
    machines,
    '',
    '(index .context "apiextensions.crossplane.io/extra-resources" "boot" 0)',
  );
  const delivered = (await userdata.run(request)).desired;
  return [
    [[userdata, request]],
    [[templating, { observed, capabilities, input: oneStep, requiredResources: answer }]],
    [
      [extra, fetching],
      [extra, fetched],
      [templating, { observed, capabilities, input: second, context }],
    ],
    [[floor, { ...request, desired: delivered }]],
  ];
}

export async function comparePeers(): Promise<void> {
  const all = [];
  for (const name of ['userdata', 'floor', 'go-templating', 'extra-resources'] as const)
    all.push(await startServer(name));
  const [userdata, floor, templating, extra] = all;
  await sleep(IDLE_MS);
  const idle = all.map((server) => server.memory('VmRSS'));
  printTable(
    'Idle memory, in MiB',
    ['function-userdata', 'The floor', 'function-go-templating', 'function-extra-resources'],
    [idle],
  );
  target(idle[0] <= idle[1] * FLOOR_MEMORY_TARGET, `${FLOOR_MEMORY_TARGET} times the floor's idle memory`);

  await compareSteady({ userdata, floor, templating, extra });
  await compareTemplates(userdata, templating);
  await Promise.all(all.map((server) => server.stop()));
}

async function compareSteady(servers: Record<string, Server>): Promise<void> {
  const columns = [];
  for (const [count, speedTarget] of Object.entries(SPEED_TARGETS)) {
    const machines = Number(count);
    const ways = (await waysFor(machines, servers)).map(prebuilt);
    for (const way of ways) assertDelivered(decodeResponse(await way()), machines, () => [CONTENT]);
    if (columns.length === 0) for (const way of [ways[0], ways.at(-1)]) await repeat(way, JIT_WARM_UP_MS);

    const [ours, oneStep, twoSteps, floor] = await medians(ways);
    columns.push([ours, oneStep, twoSteps, floor, oneStep / ours, ours / floor]);
    target(oneStep / ours >= speedTarget, `${speedTarget} times go-templating's speed at ${count}`);
    target(ours / floor <= FLOOR_TIME_TARGET, `${FLOOR_TIME_TARGET} times the floor's time at ${count}`);
  }
  const rows = [
    'function-userdata, ms',
    'function-go-templating, ms',
    'function-extra-resources, then function-go-templating, ms',
    'The floor, ms',
    'Speed against function-go-templating',
    'Time against the floor',
  ];
  printTable(
    'One steady reconcile',
    ['Machines', ...Object.keys(SPEED_TARGETS)],
    rows.map((name, row) => [name, ...columns.map((column) => column[row])]),
  );
}

/** Each machine gets the shared part and a line with its own name. The Go template only appends that line. */
async function compareTemplates(userdata: Server, templating: Server): Promise<void> {
  const own = { inline: '#cloud-config\nfqdn: ((machine.name)).example.org\n', template: true };
  const fleet = { machines: TEMPLATED_MACHINES, data: { userdata: CONTENT } };
  const live = await requestOf(
    await settledWorld({ ...fleet, entry: { userData: [{ declared: {} }, own] } }),
  );
  const append = 'printf "%sfqdn: machine-%d.example.org\\n" $text $n | toJson';
  const input = templateInput(TEMPLATED_MACHINES, FETCH, FETCHED, append);
  const requiredResources = { boot: Object.values(live.requiredResources)[0] };

  const rows = [];
  for (const [how, speedTarget] of Object.entries(TEMPLATE_SPEED_TARGETS)) {
    const observed = how === 'new' ? { composite: live.observed.composite } : live.observed;
    const calls: Calls = [
      [userdata, { ...live, observed }],
      [templating, { observed, capabilities: true, input, requiredResources }],
    ];
    const ways = calls.map(([server, plain]) => {
      const request = encodeRequest(plain);
      const renew = how === 'new' ? renewer(request) : () => {};
      return () => (renew(), server.call(request));
    });
    const pieces = (name: string) => ['systemctl restart app', `${name}.example.org`];
    for (const way of ways) assertDelivered(decodeResponse(await way()), TEMPLATED_MACHINES, pieces);
    await repeat(ways[0], JIT_WARM_UP_MS);

    const [ours, theirs] = await medians(ways);
    rows.push([
      how === 'new' ? 'New machines, new content' : 'Live machines, cached',
      ours,
      theirs,
      theirs / ours,
    ]);
    target(theirs / ours >= speedTarget, `${speedTarget} times go-templating's speed with ${how} templates`);
  }
  printTable(
    `${TEMPLATED_MACHINES} machines with a shared part and a template each`,
    ['Case', 'function-userdata, ms', 'function-go-templating, ms', 'Speed against it'],
    rows,
  );
}

function prebuilt(calls: Calls): () => Promise<Buffer> {
  const encoded = calls.map(([server, request]) => [server, encodeRequest(request)] as const);
  return async () => {
    let response: Buffer;
    for (const [server, request] of encoded) response = await server.call(request);
    return response;
  };
}
