import { expect, test } from '@jest/globals';
import { asLastApplied } from '../../src/model/last-applied.js';
import { valueOf } from '../../src/server/wire/index.js';

const identity = { name: 'web', namespace: 'team-a' };
const object = {
  apiVersion: 'v1',
  kind: 'Service',
  metadata: {
    ...identity,
    uid: 'u',
    resourceVersion: '7',
    labels: { ours: 'a', theirs: 'b' },
    finalizers: ['theirs', 'ours'],
  },
  spec: {
    clusterIP: '192.0.2.1',
    selector: { app: 'web' },
    ports: [
      { port: 443, protocol: 'TCP', name: 'theirs' },
      { port: 80, protocol: 'TCP', name: 'http', nodePort: 30080 },
    ],
  },
  status: { ready: true },
};
const managedFields = [
  { manager: 'a-controller', operation: 'Apply', fieldsV1: { 'f:spec': { 'f:clusterIP': {} } } },
  {
    manager: 'apiextensions.crossplane.io/composed/0123',
    operation: 'Apply',
    fieldsV1: {
      'f:metadata': { 'f:labels': { 'f:ours': {} }, 'f:finalizers': { 'v:"ours"': {} } },
      'f:spec': {
        'f:selector': {},
        'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {}, 'f:port': {}, 'f:name': {} } },
      },
    },
  },
];

test('only the fields, list items and set members that Crossplane applied are kept', () => {
  const observed = valueOf({ ...object, metadata: { ...object.metadata, managedFields } });
  expect(valueOf(asLastApplied(observed, { pin: true })).json()).toEqual({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { ...identity, resourceVersion: '7', labels: { ours: 'a' }, finalizers: ['ours'] },
    spec: { selector: { app: 'web' }, ports: [{ port: 80, name: 'http' }] },
  });
});

test('with no record of an apply, all but the status and what the API server sets is kept', () => {
  expect(valueOf(asLastApplied(valueOf(object))).json()).toEqual({
    ...object,
    metadata: { ...identity, labels: object.metadata.labels },
    status: undefined,
  });
});

test('an item that leaves a key field out is not taken for one that has it', () => {
  const ports = [
    { port: 53, protocol: 'UDP', name: 'udp', nodePort: 1 },
    { port: 53, name: 'plain', nodePort: 2 },
    { port: 54, protocol: 'UDP' },
  ];
  const owned = {
    'k:{"port":53}': { 'f:nodePort': {} },
    'k:{"protocol":"UDP","port":53}': { 'f:name': {} },
  };
  const entry = { ...managedFields[1], fieldsV1: { 'f:ports': owned } };
  const applied = asLastApplied(valueOf({ metadata: { managedFields: [entry] }, ports }));
  expect(valueOf(applied).at(['ports']).json()).toEqual([{ name: 'udp' }, { nodePort: 2 }]);
});
