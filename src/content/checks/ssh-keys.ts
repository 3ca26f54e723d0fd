import { field, itemsOf, type YamlNode } from '../yaml/nodes.js';
import type { Reporter } from './reporter.js';

/** Options may come before the type, and a comment after the key. */
const KEY = /(?:^|\s)((?:ssh|ecdsa|sk|rsa)-[\w@.-]{1,60})[ \t]+([A-Za-z0-9+/]+={0,2})(?!\S)/;

/** Whether a line of authorized_keys has a whole key, which is its type and more fields, each after its length. */
export function isPublicKey(line: string): boolean {
  const [, type, digits = ''] = KEY.exec(line) ?? [];
  const key = Buffer.from(digits, 'base64');
  if (type === undefined || key.length < 4) return false;
  // What follows the type in a certificate is laid out differently.
  if (type.includes('-cert-')) return key.includes('-cert-');
  let [offset, fields] = [0, 0];
  for (; offset + 4 <= key.length; fields++) offset += 4 + key.readUInt32BE(offset);
  return offset === key.length && fields >= (type === 'ssh-ed25519' ? 2 : 3);
}

/** `owner` is the top level of a cloud-config, or one of its users. */
export function checkAuthorizedKeys(owner: YamlNode, reporter: Reporter): void {
  for (const item of itemsOf(field(owner, 'ssh_authorized_keys') ?? field(owner, 'ssh-authorized-keys'))) {
    const line = reporter.knownText(item);
    if (line === undefined || line.startsWith('#') || isPublicKey(line)) continue;
    reporter.warn(
      item,
      'this is not a public key, or not a whole one, so nobody can log in with it; paste the one line of the ".pub" file',
    );
  }
}
