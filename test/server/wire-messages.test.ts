import { describe, expect, test } from '@jest/globals';
import type { Selector } from '../../src/model/requirements.js';
import { MAX_RESPONSE_BYTES } from '../../src/model/limits.js';
import { decodeRequest, encodeFatal, encodeResponse, MalformedRequest } from '../../src/server/wire/index.js';
import { decodeResponse, encodeRequest, type PlainRequest } from '../support/wire.js';
import { changing, response } from './messages.js';
import { dig, entry, field } from './reference.js';

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const decode = (request: PlainRequest) => decodeRequest(encodeRequest(request));
const reply = (request: PlainRequest, answer = response()) =>
  decodeResponse(encodeResponse(decode(request), answer));

describe('a request', () => {
  test('gives each field to the handler', () => {
    const { request } = decode({
      capabilities: true,
      input: { is: 'input' },
      observed: { composite: { resource: { is: 'xr' } }, resources: { a: { resource: { is: 'observed' } } } },
      desired: {
        composite: { resource: { is: 'unread' } },
        resources: { a: { resource: { is: 'desired' } } },
      },
      requiredResources: { a: [{ is: 'first' }, { is: 'second' }] },
      extraResources: { a: [{ is: 'extra' }] },
      credentials: { boot: { script: Buffer.of(0xff, 0) } },
    });
    const { input, composite, observed, desired, answers } = request;
    const bodies = [input, composite, observed.get('a'), desired.get('a')];
    const answered = [...answers.required.get('a'), ...answers.extra.get('a')];
    const names = [...bodies, ...answered].map((body) => body.at(['is']).text());
    expect(names).toEqual(['input', 'xr', 'observed', 'desired', 'first', 'second', 'extra']);
    expect([...request.credentials.get('boot').get('script')]).toEqual([0xff, 0]);
    expect(request.advertisesCapabilities).toBe(true);
  });

  test('that is empty has nothing', () => {
    const { input, composite, desired, advertisesCapabilities } = decodeRequest(Buffer.of()).request;
    expect([input.type, composite.type, desired.size, advertisesCapabilities]).toEqual([
      'absent',
      'absent',
      0,
      false,
    ]);
  });

  test.each([
    ['an empty message', '42 05 0a0173 1200'],
    ['no value field', '42 03 0a0173'],
  ])('answers "not found" by a key with %s', (_, bytes) => {
    const { required, extra } = decodeRequest(hex(bytes)).request.answers;
    expect([required.get('s'), required.get('constructor'), extra.get('s')]).toEqual([
      [],
      undefined,
      undefined,
    ]);
  });

  test.each([
    ['a field that is cut short', '1a 05 00', 'cannot be read'],
    ['a length of 64 bits', '1a ff ff ff ff ff ff ff ff 7f', 'cannot be read'],
    ['a number of eleven bytes', '78 ff ff ff ff ff ff ff ff ff ff 01', 'cannot be read'],
    ['a field numbered zero', '00 00', 'cannot be read'],
    ['an unknown wire type', '7e', 'cannot be read'],
    ['a field that ends in the next message', '1a 02 0a02 2200', 'past the end of its message'],
    ['two desired states', '1a00 1a00', 'comes twice'],
    ['a broken meta', '0a 02 0a05', 'meta cannot be read'],
    ['a broken credential', '3a 07 0a0173 1202 0a05', 'credential cannot be read'],
  ])('is refused for %s', (_, bytes, cause) => {
    expect(() => decodeRequest(hex(bytes))).toThrow(MalformedRequest);
    expect(() => decodeRequest(hex(bytes))).toThrow(cause);
  });
});

describe('a response', () => {
  const resource = { resource: { kind: 'Box' }, ready: true, connectionDetails: { password: 'x' } };
  const edits = [{ path: ['spec', 'userData'], value: 'text' }];
  const withUserData = { kind: 'Box', spec: { userData: 'text' } };

  test('applies each outcome, and passes the rest through', () => {
    const names = ['kept', 'edited', 'unready', 'omitted', 'replaced'];
    const desired = {
      composite: resource,
      resources: Object.fromEntries(names.map((name) => [name, resource])),
    };
    const answer = changing({
      edited: { action: 'edit', edits },
      unready: { action: 'edit', edits: [], notReady: true },
      omitted: { action: 'omit' },
      neverDesired: { action: 'omit' },
      replaced: { action: 'add', body: { kind: 'Secret' } },
      added: { action: 'add', body: { kind: 'Box' }, edits },
    });
    const result = reply({ tag: 'tag', context: { from: 'earlier' }, desired }, answer);
    expect([result.tag, result.context]).toEqual(['tag', { from: 'earlier' }]);
    expect(result.desired).toEqual({
      composite: resource,
      resources: {
        kept: resource,
        edited: { ...resource, resource: withUserData },
        unready: { ...resource, ready: false },
        replaced: { resource: { kind: 'Secret' }, ready: true },
        added: { resource: withUserData, ready: true },
      },
    });
  });

  test('marks the composite not ready, whether or not one was desired', () => {
    const answer = response({ compositeNotReady: true });
    expect(reply({ desired: { composite: resource } }, answer).desired.composite).toEqual({
      ...resource,
      ready: false,
    });
    expect(reply({}, answer).desired.composite).toEqual({ ready: false });
  });

  test("keeps the observed XR's connection details only when it is told to", () => {
    const details = { address: '10.0.0.1', url: 'https://10.0.0.1', user: 'root' };
    const observed = { composite: { resource: { is: 'observed' }, connectionDetails: details } };
    // What an earlier step makes of a machine that it does not observe.
    const connectionDetails = { address: '', url: 'https://', added: 'new' };
    const desired = { composite: { ...resource, connectionDetails } };
    const keeping = response({ keepsConnectionDetails: true });
    expect(reply({ observed, desired }, keeping).desired.composite).toEqual({
      ...resource,
      connectionDetails: { ...details, added: 'new' },
    });
    expect(reply({ observed }, keeping).desired.composite).toEqual({ connectionDetails: details });
    expect(reply({ observed, desired }, response({ compositeEdits: edits })).desired.composite).toMatchObject(
      {
        connectionDetails,
      },
    );
  });

  test('edits the context and the desired composite, whether or not the request has them', () => {
    const answer = response({ contextEdits: edits, compositeEdits: edits });
    const edited = reply({ context: { kind: 'Box' }, desired: { composite: resource } }, answer);
    expect(edited.context).toEqual(withUserData);
    expect(edited.desired.composite).toEqual({ ...resource, resource: withUserData });
    const created = reply({}, answer);
    expect(created.context).toEqual({ spec: withUserData.spec });
    expect(created.desired.composite).toEqual({ resource: { spec: withUserData.spec } });
    expect(reply({}).context).toBeUndefined();
  });

  test('is larger than what the request says passes through by only a few bytes', () => {
    const decoded = decode({ context: { a: 'x'.repeat(900) }, desired: { resources: { resource } } });
    const { context, passThroughBytes } = decoded.request;
    const overhead = encodeResponse(decoded, response()).length - passThroughBytes;
    expect([context.at(['a']).size(), context.at(['b']).size(), overhead]).toEqual([900, 0, 11]);
  });

  test("keeps a changed resource's unknown fields", () => {
    const unknown = field(99, 'from a later protocol');
    const decoded = decodeRequest(field(3, field(1, unknown), entry(2, 'a', unknown)));
    const answer = { ...changing({ a: { action: 'edit', edits } }), compositeNotReady: true };
    const state = dig(encodeResponse(decoded, answer), 2);
    expect([dig(state, 1, 99), dig(state, 2, 2, 99)].map(String)).toEqual(
      Array(2).fill('from a later protocol'),
    );
  });

  test('cannot edit what is not desired, or is desired twice', () => {
    const answer = changing({ a: { action: 'edit', edits } });
    expect(() => reply({}, answer)).toThrow('not desired');
    const twice = decodeRequest(field(3, entry(2, 'a'), entry(2, 'a')));
    expect(() => encodeResponse(twice, answer)).toThrow(MalformedRequest);
  });

  test('carries the TTL, and targets the claim with all but a fatal result', () => {
    const said = { reason: 'Why', message: 'what' };
    const conditions = (['True', 'False', 'Unknown'] as const).map((status) => ({
      type: 'Is',
      status,
      ...said,
    }));
    const results = (['Normal', 'Warning', 'Fatal'] as const).map((severity) => ({ severity, ...said }));
    const result = reply({}, response({ ttlSeconds: 1.5, conditions, results }));
    expect(result.ttlSeconds).toBe(1.5);
    expect(result.conditions).toEqual(conditions.map((it) => ({ ...it, target: 'CompositeAndClaim' })));
    const targets = ['CompositeAndClaim', 'CompositeAndClaim', 'Composite'];
    expect(result.results).toEqual(results.map((it, index) => ({ ...it, target: targets[index] })));
  });

  describe('asks', () => {
    const secret = { apiVersion: 'v1', kind: 'Secret' };
    const byName = { ...secret, namespace: 'team', match: { name: 'boot' } };
    const asking = (resources: [string, Selector][], extraResources: [string, Selector][] = []) => {
      const requirements = { resources: new Map(resources), extraResources: new Map(extraResources) };
      return encodeResponse(decode({}), response({ requirements }));
    };

    test('in both fields', () => {
      const bytes = asking([['a', byName]], [['b', { ...secret, match: { labels: { role: 'boot' } } }]]);
      expect(decodeResponse(bytes).requirements).toEqual({
        resources: { a: { ...secret, namespace: 'team', matchName: 'boot' } },
        extraResources: { b: { ...secret, matchLabels: { role: 'boot' } } },
      });
    });

    test('with the same bytes for labels in any order', () => {
      const byLabels = (labels) => asking([['a', { ...secret, match: { labels } }]]);
      expect(byLabels({ a: '1', b: '2' })).toEqual(byLabels({ b: '2', a: '1' }));
    });

    test('for nothing by leaving the field out, or Crossplane would call again', () => {
      expect(() => dig(asking([]), 5)).toThrow('no field 5');
    });
  });

  test('may be 4 MiB and no more', () => {
    const encode = (length: number) =>
      encodeResponse(decode({ context: { a: 'x'.repeat(length) } }), response());
    const overhead = encode(4_000_000).length - 4_000_000;
    expect(encode(MAX_RESPONSE_BYTES - overhead).length).toBe(4 * 1024 * 1024);
    expect(() => encode(MAX_RESPONSE_BYTES - overhead + 1)).toThrow('limit of 4 MiB');
  });

  test('is refused as soon as it passes 4 MiB, without the rest being encoded', () => {
    const added = { action: 'add', body: { text: 'x'.repeat(2 ** 20) } } as const;
    const answer = changing(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [n, added])));
    expect(() => encodeResponse(decode({}), answer)).toThrow(/at least 41\d{5} bytes/);
  });

  test('that is fatal passes the desired state through, unless that is too large', () => {
    const fatal = (text: string) =>
      decodeResponse(
        encodeFatal(decode({ desired: { resources: { a: { resource: { text } } } } }), 'Why', 'what'),
      );
    expect(fatal('x').desired.resources).toEqual({ a: { resource: { text: 'x' } } });
    const { desired, results } = fatal('x'.repeat(MAX_RESPONSE_BYTES));
    expect([Object.keys(desired.resources), results[0].severity]).toEqual([[], 'Fatal']);
  });
});
