// Certificates shaped like Crossplane's: the CA and all that it signs share one subject and serial number,
// and none has an authority key identifier. They are made in code so that the tests need only Node.
import { generateKeyPairSync, sign, type KeyObject } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A certificate and its key, in PEM. */
export interface Identity {
  cert: string;
  key: string;
}

export interface Validity {
  notBefore: Date;
  notAfter: Date;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** From so many days from now to so many. */
export function days(from: number, to: number): Validity {
  return { notBefore: new Date(Date.now() + from * DAY_MS), notAfter: new Date(Date.now() + to * DAY_MS) };
}

export class Authority {
  private readonly keys = newKeys();
  readonly cert: string;

  constructor(validity = days(-1, 1)) {
    const isAuthority = extension(OID.basicConstraints, sequence(der(TAG.boolean, Buffer.of(0xff))));
    this.cert = certificate(this.keys.publicKey, this.keys.privateKey, validity, isAuthority);
  }

  issue(usage: 'client' | 'server' | 'unstated', validity = days(-1, 1)): Identity {
    const { publicKey, privateKey } = newKeys();
    const purpose =
      usage === 'unstated'
        ? extension(OID.basicConstraints, sequence())
        : extension(OID.extendedKeyUsage, sequence(OID[usage]));
    return {
      cert: certificate(publicKey, this.keys.privateKey, validity, purpose),
      key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    };
  }
}

/** Writes the three files that the server reads. */
export function writeCertificates(folder: string, server: Identity, ca: string): void {
  writeFileSync(join(folder, 'tls.crt'), server.cert);
  writeFileSync(join(folder, 'tls.key'), server.key);
  writeFileSync(join(folder, 'ca.crt'), ca);
}

const TAG = {
  boolean: 0x01,
  integer: 0x02,
  bitString: 0x03,
  octetString: 0x04,
  objectIdentifier: 0x06,
  utf8String: 0x0c,
  utcTime: 0x17,
  sequence: 0x30,
  set: 0x31,
  version: 0xa0,
  extensions: 0xa3,
};

const oid = (hex: string) => der(TAG.objectIdentifier, Buffer.from(hex, 'hex'));

const OID = {
  commonName: oid('550403'),
  basicConstraints: oid('551d13'),
  extendedKeyUsage: oid('551d25'),
  server: oid('2b06010505070301'),
  client: oid('2b06010505070302'),
  ecdsaWithSha256: oid('2a8648ce3d040302'),
};

function newKeys() {
  return generateKeyPairSync('ec', { namedCurve: 'P-256' });
}

function certificate(subjectKey: KeyObject, signer: KeyObject, validity: Validity, purpose: Buffer): string {
  const name = sequence(
    der(TAG.set, sequence(OID.commonName, der(TAG.utf8String, Buffer.from('Crossplane')))),
  );
  const algorithm = sequence(OID.ecdsaWithSha256);
  const signed = sequence(
    der(TAG.version, der(TAG.integer, Buffer.of(2))),
    der(TAG.integer, Buffer.of(1)),
    algorithm,
    name,
    sequence(utcTime(validity.notBefore), utcTime(validity.notAfter)),
    name,
    subjectKey.export({ type: 'spki', format: 'der' }),
    der(TAG.extensions, sequence(purpose)),
  );
  const signature = der(TAG.bitString, Buffer.of(0), sign('sha256', signed, signer));
  const lines = sequence(signed, algorithm, signature)
    .toString('base64')
    .replace(/.{1,64}/g, '$&\n');
  return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
}

function extension(id: Buffer, value: Buffer): Buffer {
  return sequence(id, der(TAG.octetString, value));
}

function utcTime(date: Date): Buffer {
  return der(TAG.utcTime, Buffer.from(`${date.toISOString().replace(/\D/g, '').slice(2, 14)}Z`));
}

function sequence(...items: Buffer[]): Buffer {
  return der(TAG.sequence, ...items);
}

function der(tag: number, ...items: Buffer[]): Buffer {
  const content = Buffer.concat(items);
  const digits = content.length < 0x100 ? [content.length] : [content.length >> 8, content.length & 0xff];
  const length = content.length < 0x80 ? digits : [0x80 | digits.length, ...digits];
  return Buffer.concat([Buffer.of(tag, ...length), content]);
}
