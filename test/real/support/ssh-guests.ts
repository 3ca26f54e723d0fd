// Gives each server of a mock cloud a contained guest that has booted its user data, and that answers on port 22 of
// the server's loopback address. The guest has no network, so each connection is piped to an sshd of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { bootIn, type BootOptions, inGuest } from './guest.js';
import { run } from './processes.js';
import { guestImage } from './programs.js';
import { scratchFolder } from './sandbox.js';

export const SSH_USER = 'probe';

export async function sshKeyPair() {
  const file = join(scratchFolder('key'), 'key');
  // The guest's own ssh-keygen, so that this machine needs none.
  await run(join(guestImage(), 'usr/bin/ssh-keygen'), [
    '-q',
    '-t',
    'ed25519',
    '-N',
    '',
    '-C',
    '',
    '-f',
    file,
  ]);
  return { privateKey: readFileSync(file, 'utf8'), publicKey: readFileSync(`${file}.pub`, 'utf8').trim() };
}

/** Only root's sshd would need to change its root folder, which the guest may not. */
const SSHD = [
  // cloud-init reads the first process's environment, which sshd overwrites.
  ...['sh', '-c', '"$@"; exit', 'sh'],
  ...['setpriv', `--reuid=${SSH_USER}`, `--regid=${SSH_USER}`, '--clear-groups'],
  ...['/usr/sbin/sshd', '-i', '-f', '/dev/null', '-h', '/etc/test-host-key', '-E', '/dev/null'],
];

export class SshGuests {
  /** Guests with the same user data are alike, so each content is booted once. */
  readonly #folders = new Map<string, Promise<string>>();
  readonly #stops: (() => void)[] = [];

  constructor(private readonly options: BootOptions = {}) {}

  /** `userData` gives what the server at that address has now, if there is one. */
  async listen(address: string, userData: () => Buffer | undefined): Promise<void> {
    const server = createServer({ pauseOnConnect: true }, (socket) => {
      socket.on('error', () => undefined);
      const content = userData();
      if (content) this.#serve(socket, content);
      else socket.destroy();
    });
    await once(server.listen(22, address), 'listening');
    this.#stops.push(() => server.close());
  }

  async stop(): Promise<void> {
    for (const stop of this.#stops) stop();
    await Promise.all(this.#folders.values());
  }

  /** One folder can be mounted only once at a time, so connections take turns. */
  #serve(socket: Socket, content: Buffer): void {
    const key = content.toString('base64');
    const ready = this.#folders.get(key) ?? this.#boot(content);
    const served = ready.then(async (folder) => {
      const sshd = spawn(...inGuest(folder, SSHD), { stdio: ['pipe', 'pipe', 'inherit'] });
      sshd.stdin.on('error', () => undefined);
      socket.on('close', () => sshd.stdin.end());
      if (socket.destroyed) sshd.stdin.end();
      else socket.pipe(sshd.stdin);
      sshd.stdout.pipe(socket).on('unpipe', () => sshd.stdout.resume());
      await once(sshd, 'close');
      return folder;
    });
    this.#folders.set(key, served);
  }

  async #boot(content: Buffer): Promise<string> {
    const folder = scratchFolder('guest');
    const programs = { '/etc/test-host-key': (await sshKeyPair()).privateKey };
    await bootIn(folder, content, { ...this.options, programs });
    return folder;
  }
}
