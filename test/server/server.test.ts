import { status } from '@grpc/grpc-js';
import { describe, expect, jest, test } from '@jest/globals';
import { Problem } from '../../src/model/problem.js';
import { FUNCTION_SERVICES } from '../../src/server/services.js';
import { decodeResponse, encodeRequest } from '../support/wire.js';
import { afterTest, serve, UNTIMED } from './harness.js';
import { changing, requestWith, response } from './messages.js';
import { field } from './reference.js';
import { beginCall } from './slow-call.js';

const MIB = 1024 * 1024;
const xr = { apiVersion: 'example.org/v1', kind: 'XServer', metadata: { namespace: 'team', name: 'web' } };
const request = {
  tag: 'tag',
  observed: { composite: { resource: { ...xr, spec: { userdata: 'canary' } } } },
  desired: { resources: { machine: { resource: { spec: { userData: 'canary' } } } } },
};
const calls = (outcome: string) => `function_userdata_calls_total{outcome="${outcome}"}`;

test.each(['v1', 'v1beta1'])('RunFunction is served under %s', async (version) => {
  const server = await serve({ handler: () => changing({ machine: { action: 'omit' } }) });
  const path = `/apiextensions.fn.proto.${version}.FunctionRunnerService/RunFunction`;
  const { tag, desired } = decodeResponse(await server.connect().call(encodeRequest(request), path));
  expect([tag, desired.resources]).toEqual(['tag', {}]);
});

test('health is reported over gRPC and HTTP', async () => {
  const server = await serve();
  const check = (service: string) => server.connect().call(field(1, service), '/grpc.health.v1.Health/Check');
  for (const service of ['', ...FUNCTION_SERVICES]) expect([...(await check(service))]).toEqual([0x08, 1]);
  await expect(check('another')).rejects.toMatchObject({ code: status.NOT_FOUND });
  const statusOf = async (path: string) =>
    (await fetch(`http://127.0.0.1:${server.metricsPort}${path}`)).status;
  expect([await statusOf('/healthz'), await statusOf('/')]).toEqual([200, 404]);
});

test('a call is counted, and logged by its tag and XR alone', async () => {
  const condition = { type: 'UserDataReady', status: 'False', reason: 'Pending' } as const;
  const server = await serve({
    handler: () => response({ conditions: [{ ...condition, message: 'canary' }] }),
  });
  await server.connect().run(request);
  expect(server.logs).toEqual([
    {
      level: 'debug',
      time: expect.any(String),
      msg: 'Answered',
      tag: 'tag',
      xr: { apiVersion: 'example.org/v1', kind: 'XServer', namespace: 'team', name: 'web' },
      outcome: 'ok',
      conditions: [condition],
    },
  ]);
  expect(await server.metrics()).toMatchObject({
    [calls('ok')]: 1,
    [calls('bug')]: 0,
    function_userdata_call_duration_seconds_count: 1,
    'function_userdata_conditions_total{type="UserDataReady",status="False",reason="Pending"}': 1,
  });
});

describe('a fatal result that applies nothing comes of', () => {
  const throwing = (thrown: unknown) => () => {
    throw thrown;
  };
  const setting = (path, value) => () => changing({ machine: { action: 'edit', edits: [{ path, value }] } });
  const fatal = { severity: 'Fatal', reason: 'InvalidInput', message: 'Unknown field.' } as const;

  test.each([
    ['a thrown error', throwing(new Error('canary\n    at canary')), 'bug', 'hit a bug'],
    ['a thrown string', throwing('canary'), 'bug', 'hit a bug'],
    ['a thrown Problem', throwing(new Problem('TooLarge', 'Too deep.')), 'too_large', 'Too deep.'],
    ['an edit that cannot be made', setting(['canary', 3], 'x'), 'bug', 'hit a bug'],
    ['a response past 4 MiB', setting(['a'], 'x'.repeat(4 * MIB)), 'too_large', 'limit of 4 MiB'],
    ["the handler's own", () => response({ results: [fatal] }), 'fatal', 'Unknown field.'],
  ])('%s', async (_, handler, outcome, message) => {
    const server = await serve({ handler });
    const { tag, desired, results } = await server.connect().run(request);
    expect([tag, desired]).toEqual(['tag', request.desired]);
    expect(results).toMatchObject([{ severity: 'Fatal', message: expect.stringContaining(message) }]);
    expect(server.logs).toMatchObject([{ xr: { name: 'web' } }]);
    const metrics = await server.metrics();
    expect(metrics[calls(outcome)]).toBe(1);
    expect(JSON.stringify([results, server.logs, metrics])).not.toContain('canary');
  });
});

test.each([
  [
    'bytes that are no request',
    Buffer.from('#!/bin/sh canary'),
    status.INVALID_ARGUMENT,
    'not a RunFunctionRequest',
  ],
  ['a broken body', requestWith(Buffer.of(0xff)), status.INVALID_ARGUMENT, 'not a RunFunctionRequest'],
  ['a request past the limit', field(5, Buffer.alloc(MIB)), status.RESOURCE_EXHAUSTED, `vs ${MIB}`],
])('the next request is served after %s', async (_, bytes, code, details) => {
  const handler = () => changing({ machine: { action: 'edit', edits: [{ path: ['a'], value: 1 }] } });
  const server = await serve({ handler, maxRequestBytes: MIB });
  const client = server.connect();
  await expect(client.call(bytes)).rejects.toMatchObject({ code, details: expect.stringContaining(details) });
  expect((await client.run(request)).desired.resources.machine.resource.a).toBe(1);
  expect(JSON.stringify(server.logs)).not.toContain('canary');
});

test('a connection that has aged out finishes its calls, and is dropped once the grace is over', async () => {
  const server = await serve();
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask', 'performance'] });
  afterTest(() => jest.useRealTimers());
  const finished = await beginCall(server.port, encodeRequest({ tag: 'old' }));
  const dropped = await beginCall(server.port, encodeRequest({}));
  jest.advanceTimersByTime(UNTIMED.connectionAgeMs + UNTIMED.connectionGraceMs - 1);
  expect((await finished.finish()).tag).toBe('old');
  jest.advanceTimersByTime(1);
  await dropped.closed;
});

describe('stopping', () => {
  test('finishes a call in flight, and takes no new one', async () => {
    const server = await serve();
    const call = await beginCall(server.port, encodeRequest({ context: { large: 'x'.repeat(3 * MIB) } }));
    const stopped = server.stop(60_000);
    await expect(server.connect().run({})).rejects.toMatchObject({ code: status.UNAVAILABLE });
    expect((await call.finish()).context.large.length).toBe(3 * MIB);
    await stopped;
    expect(server.logs.filter(({ level }) => level === 'warn')).toEqual([]);
  });

  test('drops a call that outlasts the deadline', async () => {
    const server = await serve();
    const call = await beginCall(server.port, encodeRequest({}));
    await server.stop(50);
    await call.closed;
    expect(server.logs).toMatchObject([{ msg: expect.stringContaining('outlasted the deadline') }]);
  });
});
