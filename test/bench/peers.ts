// One steady reconcile, against the Go functions that people use for this today and against the floor.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { decodeResponse, encodeRequest, type Body, type PlainRequest } from '../support/wire.js';
import { medians, printTable, target } from './measure.js';
import { startServer, type Server } from './servers.js';
import { assertDelivered, cloudConfig, MACHINE, requestOf, settledWorld } from './workload.js';

/** How many times as fast as function-go-templating, by the number of machines. */
const SPEED_TARGETS = { 1: 1.5, 10: 4, 100: 10 };
const FLOOR_TIME_TARGET = 1.5;
const FLOOR_MEMORY_TARGET = 1.25;
const CONTENT = cloudConfig(8192);

function templateInput(machines: number, prelude: string, secret: string): Body {
  const machine = stringify({
    ...MACHINE,
    metadata: {
      annotations: { 'gotemplating.fn.crossplane.io/composition-resource-name': 'machine-{{ $n }}' },
    },
  });
  const template = `${prelude}
{{- $content := ${secret}.data.userdata | b64dec | toJson }}
{{- range $n := until ${machines} }}
---
${machine.replace('  forProvider:\n', '$&    userData: {{ $content }}\n')}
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

  const oneStep = templateInput(machines, FETCH, '(index .requiredResources.boot.items 0).resource');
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
    [[floor, request]],
  ];
}

export async function comparePeers(): Promise<void> {
  const names = ['userdata', 'floor', 'go-templating', 'extra-resources'] as const;
  const all = await Promise.all(names.map(startServer));
  const [userdata, floor, templating, extra] = all;
  await sleep(15_000);
  const idle = all.map((server) => server.memory('VmRSS'));
  printTable('Idle memory, in MiB', [...names], [idle]);
  target(idle[0] <= idle[1] * FLOOR_MEMORY_TARGET, `${FLOOR_MEMORY_TARGET} times the floor's idle memory`);

  const rows = [];
  for (const [count, speedTarget] of Object.entries(SPEED_TARGETS)) {
    const machines = Number(count);
    const ways = (await waysFor(machines, { userdata, floor, templating, extra })).map(prebuilt);
    for (const way of ways.slice(0, -1)) assertDelivered(decodeResponse(await way()), machines, CONTENT);
    assert.equal(Object.keys(decodeResponse(await ways.at(-1)()).desired.resources).length, machines);

    const [ours, oneStep, twoSteps, floorTime, bare] = await medians(ways);
    rows.push([count, ours, oneStep, twoSteps, floorTime, bare, oneStep / ours, ours / floorTime]);
    target(oneStep / ours >= speedTarget, `${speedTarget} times go-templating's speed at ${count}`);
    target(ours / floorTime <= FLOOR_TIME_TARGET, `${FLOOR_TIME_TARGET} times the floor's time at ${count}`);
  }
  const ways = [
    'userdata',
    'go-templating',
    'extra-resources, then go-templating',
    'floor',
    'floor, no content',
  ];
  printTable(
    'One steady reconcile, in ms',
    ['Machines', ...ways, 'go-templating / ours', 'ours / floor'],
    rows,
  );
  await Promise.all(all.map((server) => server.stop()));
}

function prebuilt(calls: Calls): () => Promise<Buffer> {
  const encoded = calls.map(([server, request]) => [server, encodeRequest(request)] as const);
  return async () => {
    let response: Buffer;
    for (const [server, request] of encoded) response = await server.call(request);
    return response;
  };
}
