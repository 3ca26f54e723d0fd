// Boots user data with real cloud-init in the contained guest: a throwaway copy of a Debian root, which
// tools/boot-guest.sh keeps apart from this machine. It installs packages only from its own small repository,
// and starts no services.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt } from './processes.js';
import { cloudInitFolder, guestImage, projectRoot } from './programs.js';

export interface BootOptions {
  /** Turned into the guest's network configuration, which is then never brought up. */
  networkData?: string | Uint8Array;
  /** NoCloud reads `yaml`, the default. A config drive holds `network_data.json`. */
  networkFormat?: 'yaml' | 'network_data.json';
  /** Programs that the image should already have, by absolute path. */
  programs?: Record<string, string>;
  /** Lays Debian 13's cloud-init over the image's own, which is too old to end as degraded. */
  release?: 'trixie';
  /** A shell script to run in the guest after the boot. What it prints becomes `output`. */
  afterBoot?: string;
}

export interface GuestFile {
  bytes: Buffer;
  /** For a symbolic link, its target. */
  text: string;
  /** Such as "0644". */
  mode: string;
  /** Such as "root:root". */
  owner: string;
}

export interface GuestUser {
  home: string;
  shell: string;
  /** The primary group comes first. */
  groups: string[];
  /** The field of /etc/shadow. It starts with "!" when the password is locked. */
  password: string;
  authorizedKeys: string[];
}

export interface Guest {
  /** The failures that `cloud-init status` reports, such as a module that raised or a script that failed. */
  errors: string[];
  /** The warnings in cloud-init's log. Content that it ignores leaves only one of these. */
  warnings: string[];
  /** The accounts that the boot added, by name. */
  users: Record<string, GuestUser>;
  /** What `networkData` became, in the format of /etc/network/interfaces. */
  network?: string;
  /** What `afterBoot` printed. */
  output: string;
  /** All that cloud-init and the scripts printed. */
  console: string;
  /** A file, folder or link as the boot left it. */
  file(path: string): GuestFile | undefined;
}

const SEED = 'var/lib/cloud/seed/nocloud';
const HARNESS = 'var/lib/guest';

/** No systemd runs in the guest, and `systemctl enable --now` would fail for that alone. This only enables. */
const SYSTEMCTL = `#!/bin/sh
for argument; do shift; [ "$argument" = --now ] || set -- "$@" "$argument"; done
exec /bin/systemctl "$@"
`;

export async function boot(userData: string | Uint8Array, options: BootOptions = {}): Promise<Guest> {
  const folder = await mkdtemp(join(tmpdir(), 'guest-'));
  try {
    return await bootIn(folder, userData, options);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The program and arguments that run a command in the guest whose changes are in this folder. */
export const inGuest = (folder: string, command: string[]): [string, string[]] => [
  'bash',
  [join(projectRoot, 'test/real/tools/boot-guest.sh'), guestImage(), folder, ...command],
];

/** Leaves the guest's changes in the folder, so that more can be run in it. */
export async function bootIn(
  folder: string,
  userData: string | Uint8Array,
  options: BootOptions,
): Promise<Guest> {
  const changes = join(folder, 'changes');
  const put = async (path: string, content: string | Uint8Array, mode = 0o644) => {
    await mkdir(dirname(join(changes, path)), { recursive: true });
    await writeFile(join(changes, path), content, { mode });
  };

  if (options.release) {
    for (const path of ['usr/lib/python3/dist-packages/cloudinit', 'etc/cloud/cloud.cfg'])
      await cp(join(cloudInitFolder(options.release), path), join(changes, path), { recursive: true });
  }
  await put(`${SEED}/meta-data`, 'instance-id: guest\n');
  await put(`${SEED}/user-data`, userData);
  await put(`${HARNESS}/stages.py`, readFileSync(new URL('guest-stages.py', import.meta.url)));
  if (options.afterBoot) await put(`${HARNESS}/after-boot`, options.afterBoot);
  if (options.networkData) await put(`${HARNESS}/${options.networkFormat ?? 'yaml'}`, options.networkData);
  await put('/usr/local/bin/systemctl', SYSTEMCTL, 0o755);
  for (const [path, text] of Object.entries(options.programs ?? {})) await put(path, text, 0o755);

  const { status, stdout, stderr } = await attempt(
    ...inGuest(folder, ['/usr/bin/python3', `/${HARNESS}/stages.py`]),
  );
  if (status !== 0) throw new Error(`The guest did not boot:\n${stdout}${stderr}`);
  return inspect(snapshot(changes), stdout + stderr);
}

/** A link is not followed, because its target is a path in the guest. */
function readEntry(path: string) {
  const stats = lstatSync(path);
  // This is how an overlay records that a file was deleted.
  if (stats.isCharacterDevice()) return undefined;
  if (stats.isSymbolicLink()) return { stats, bytes: readlinkSync(path, 'buffer') };
  return { stats, bytes: stats.isFile() ? readFileSync(path) : Buffer.alloc(0) };
}

/** Reads what the boot changed into memory, and gives a way to look up any path in the guest. */
function snapshot(changes: string) {
  const changed = new Map<string, ReturnType<typeof readEntry>>();
  const visit = (folder: string) => {
    for (const entry of readdirSync(join(changes, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      changed.set(path, readEntry(join(changes, path)));
      if (entry.isDirectory()) visit(path);
    }
  };
  visit('/');

  return (path: string) => {
    if (changed.has(path)) return changed.get(path);
    const original = join(guestImage(), path);
    return existsSync(original) ? readEntry(original) : undefined;
  };
}

const linesOf = (text = '') => text.split('\n').filter((line) => line !== '');
const rowsOf = (text?: string) => linesOf(text).map((line) => line.split(':'));

function inspect(entryAt: ReturnType<typeof snapshot>, console: string): Guest {
  const textOf = (path: string) => entryAt(path)?.bytes.toString();
  const [accounts, groups, passwords] = ['passwd', 'group', 'shadow'].map((it) =>
    rowsOf(textOf(`/etc/${it}`)),
  );
  const nameOf = (rows: string[][], id: number) => rows.find((row) => Number(row[2]) === id)?.[0] ?? `${id}`;

  const original = rowsOf(readFileSync(join(guestImage(), 'etc/passwd'), 'utf8')).map(([name]) => name);
  const users = accounts
    .filter(([name]) => !original.includes(name))
    .map(([name, , , gid, , home, shell]): [string, GuestUser] => {
      const others = groups.filter(([, , , members]) => members.split(',').includes(name));
      const user = {
        home,
        shell,
        groups: [nameOf(groups, Number(gid)), ...others.map(([group]) => group)],
        password: passwords.find(([account]) => account === name)![1],
        authorizedKeys: linesOf(textOf(`${home}/.ssh/authorized_keys`)),
      };
      return [name, user];
    });

  const result = textOf('/var/lib/cloud/data/result.json');
  const networkError = textOf(`/${HARNESS}/network-error`);
  return {
    errors: [
      ...(result ? JSON.parse(result).v1.errors : ['cloud-init did not finish']),
      ...(networkError ? [networkError] : []),
    ],
    warnings: linesOf(textOf('/var/log/cloud-init.log')).flatMap(
      (line) => /^[\d\- :,]+ \S+\[(?:WARNING|ERROR|CRITICAL)\]: (.*)/.exec(line)?.[1] ?? [],
    ),
    users: Object.fromEntries(users),
    network: textOf('/etc/network/interfaces.d/50-cloud-init'),
    output: textOf(`/${HARNESS}/output`) ?? '',
    console,
    file(path) {
      const entry = entryAt(path);
      if (!entry) return undefined;
      const { bytes, stats } = entry;
      return {
        bytes,
        text: bytes.toString(),
        mode: (stats.mode & 0o7777).toString(8).padStart(4, '0'),
        owner: `${nameOf(accounts, stats.uid)}:${nameOf(groups, stats.gid)}`,
      };
    },
  };
}
