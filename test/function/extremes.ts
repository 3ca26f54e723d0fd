// Requests at and past the limits that are not about content.
import { PAST_A_LIMIT, WITHIN_THE_LIMITS } from '../content/extremes.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body, PlainRequest } from '../support/wire.js';
import { requestFor, requestOf, secretOf } from './requests.js';

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

const machinesOf = (count: number): Record<string, Body> =>
  Object.fromEntries(times(count, (n) => [`m${n}`, machineOf(kindRow('GCP'))]));

const withParts = (count: number) =>
  requestOf({
    input: { machines: [{ userData: times(count, (n) => ({ inline: `#!/bin/sh\necho ${n}\n` })) }] },
  });

function withValues(count: number): PlainRequest {
  const values = Object.fromEntries(times(count, (n) => [`v${n}`, { value: 'x' }]));
  const userData = [{ inline: '#!/bin/sh\necho ((values.v0))\n', template: true }];
  return requestOf({ input: { machines: [{ userData, values }] } });
}

/** Each machine adds 250 KB to the response. */
function withMachines(count: number): PlainRequest {
  const secrets = [secretOf('boot', '#!/bin/sh\n'.padEnd(250_000, 'x'))];
  return requestOf({ spec: { userdataSecretRef: { name: 'boot' } }, machines: machinesOf(count), secrets });
}

/** `requestOf` calls the function, which would refuse them, so they are added afterwards. */
function withTooManyMachines(count: number): PlainRequest {
  const resources = Object.entries(machinesOf(count)).map(([name, resource]) => [name, { resource }]);
  return { ...requestOf({}), desired: { resources: Object.fromEntries(resources) } };
}

/** Each machine has 1 MiB of its own, which compresses to almost nothing. */
function withTemplates(count: number): PlainRequest {
  const input = { machines: [{ userData: [{ secretRef: { name: 'boot' }, template: true }] }] };
  const secrets = [secretOf('boot', '#!/bin/sh\necho ((machine.name))\n'.padEnd(2 ** 20, 'x'))];
  return requestOf({ input, machines: machinesOf(count), secrets });
}

/** With the words that each refusal must hold. */
export const REFUSED: Record<string, [limit: string, make: () => PlainRequest]> = {
  ...Object.fromEntries(
    Object.entries(PAST_A_LIMIT).map(([name, [limit, make]]) => [name, [limit, () => requestFor(make())]]),
  ),
  '65 parts': ['the limit is 64', () => withParts(65)],
  '257 values': ['the limit is 256', () => withValues(257)],
  '3001 machines': ['limit of 3000', () => withTooManyMachines(3001)],
  'a response past 4 MiB': ['limit of 4 MiB', () => withMachines(17)],
  'a response of 500 MB': ['limit of 4 MiB', () => withMachines(2000)],
  'templates that make 2 GB': ['32 MiB', () => withTemplates(2000)],
};

export const ACCEPTED: Record<string, () => PlainRequest> = {
  ...Object.fromEntries(
    Object.entries(WITHIN_THE_LIMITS).map(([name, make]) => [name, () => requestFor(make())]),
  ),
  '64 parts': () => withParts(64),
  '256 values': () => withValues(256),
  'a response of nearly 4 MiB': () => withMachines(16),
  'templates that make 32 MiB': () => withTemplates(32),
};
