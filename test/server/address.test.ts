import { expect, test } from '@jest/globals';
import { parseAddress } from '../../src/server/address.js';

test.each([
  [':9443', { host: undefined, port: 9443 }],
  ['localhost:0', { host: 'localhost', port: 0 }],
  ['127.0.0.1:65535', { host: '127.0.0.1', port: 65535 }],
  ['[::1]:9443', { host: '::1', port: 9443 }],
])('%s is an address', (text, address) => expect(parseAddress(text)).toEqual(address));

test.each(['', '9443', 'localhost', 'localhost:', '::1:9443', ':65536', ':http'])('"%s" is not', (text) => {
  expect(parseAddress(text)).toBeUndefined();
});
