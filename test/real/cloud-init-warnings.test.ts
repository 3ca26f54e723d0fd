// Each warning that no schema gives is shown to be true, by booting its input.
import { beforeAll, describe, expect, test } from '@jest/globals';
import {
  AFTER_BOOT,
  BOOTS,
  contentFor,
  CONTROL,
  type GuestFailure,
  NETPLAN,
  openStack,
} from '../content/checks/guest-failures.js';
import { boot, type Guest } from './support/guest.js';

function bootWith(failures: Pick<GuestFailure, 'parts' | 'network'>[]): Promise<Guest> {
  const network = failures.find((failure) => failure.network)?.network;
  const { payloads } = contentFor({
    parts: [...failures.flatMap(({ parts }) => parts ?? []), CONTROL],
    network,
  });
  return boot(payloads.userData!.bytes, {
    afterBoot: AFTER_BOOT,
    networkData: payloads.networkData?.bytes,
    networkFormat: network?.datasource === 'ConfigDrive' ? 'network_data.json' : 'yaml',
  });
}

describe.each(BOOTS.map((failures, index) => ({ failures, number: index + 1 })))(
  'boot $number',
  ({ failures }) => {
    let guest: Guest;
    beforeAll(async () => {
      guest = await bootWith(failures);
    });

    test('runs a sound script', () => {
      expect(guest.file('/control')).toBeDefined();
    });

    test.each(failures)('shows the failure of $name', ({ shown }) => {
      expect({ shown: shown(guest), errors: guest.errors }).toEqual({
        shown: true,
        errors: expect.any(Array),
      });
    });
  },
);

test.each([
  { datasource: 'NoCloud' as const, data: NETPLAN },
  { datasource: 'ConfigDrive' as const, data: openStack() },
])('the network data that those cases damage works for $datasource', async (network) => {
  expect((await bootWith([{ network }])).network).toContain('192.0.2.5');
});
