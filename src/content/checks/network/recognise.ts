import { asBuffer } from '../../../model/bytes.js';
import { hasHeader } from '../missing-header.js';

/** Netplan and version 1 have a version and a section of interfaces. OpenStack's JSON has links and networks. */
const FORMATS = [
  [/\bversion["']?: *["']?[12](?![\w.])/, /\b(ethernets|bonds|bridges|vlans|wifis|config)["']?:/],
  [/^["']?network["']?: *(#.*)?$/m, /^ +(ethernets|bonds|bridges|vlans|wifis|config):/m],
  [/(^|")links"? *:/m, /(^|")networks"? *:/m],
];

/** Whether a file of unknown purpose is network data. A file with a user data header never is. */
export function looksLikeNetworkData(bytes: Uint8Array): boolean {
  const start = asBuffer(bytes).toString('utf8', 0, 65_536);
  if (
    hasHeader(start) ||
    /^(apiVersion|kind|variant|ignition|runcmd|users|write_files|packages):/m.test(start)
  )
    return false;
  return FORMATS.some((signs) => signs.every((sign) => sign.test(start)));
}
