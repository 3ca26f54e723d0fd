// Mistakes that no schema sees. The quick suite checks that each gives its warning, and the real suite boots each one
// and checks that the guest does what the warning says.
import { gzipSync } from 'node:zlib';
import type { Guest } from '../../real/support/guest.js';
import { base64, config, contentOf, jinja, script } from '../recipes.js';

export interface GuestFailure {
  name: string;
  parts?: string[];
  network?: { data: string; datasource: 'NoCloud' | 'ConfigDrive' };
  warning: string;
  /** True when the guest shows the failure. */
  shown(guest: Guest): boolean;
}

const HASH = '"$6$salt$canary"';
const key = (comment: string) =>
  `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA${comment.padEnd(42, 'A')} ${comment}`;
const users = (...entries: string[]) => config('users:', ...entries.map((entry) => `- ${entry}`));

/** A file that makes write_files fail, between two sound ones. */
function fatalFile(name: string, settings: string, warning: string, ...otherLines: string[]): GuestFailure {
  const files = ['- {path: /before}', `- {path: /canary, ${settings}}`, '- {path: /after}'];
  return {
    name,
    parts: [config('write_files:', ...files, ...otherLines)],
    warning: `${warning}write_files fails here and every later file is lost`,
    shown: (guest) => !!guest.file('/before') && !guest.file('/after'),
  };
}

/** A user who makes useradd fail, between two sound ones. */
function fatalUser(name: string, entry: string, warning: string): GuestFailure {
  return {
    name,
    parts: [users('{name: before}', entry, '{name: after}')],
    warning: `${warning} a group with this user's name, so useradd fails and no later user is created`,
    shown: ({ users }) => 'before' in users && !('after' in users),
  };
}

function deadScript(name: string, firstLine: string, warning: string): GuestFailure {
  const path = `/ran-${name.replace(/\W+/g, '-')}`;
  return {
    name,
    parts: [`${firstLine}\ntouch ${path} # canary\n`],
    warning,
    shown: (guest) => !guest.file(path),
  };
}

function unrendered(name: string, mark: string, warning: string): GuestFailure {
  const path = `/echoed-${name.replace(/\W+/g, '-')}`;
  return {
    name,
    parts: [config('runcmd:', '- |', `  echo '${mark}' >${path}`)],
    warning,
    shown: (guest) => guest.file(path)?.text === `${mark}\n`,
  };
}

const stopsBetween = (name: string) => (guest: Guest) =>
  !!guest.file(`/${name}-before`) && !guest.file(`/${name}-after`);

function deadNetwork(
  name: string,
  datasource: 'NoCloud' | 'ConfigDrive',
  data: string,
  warning: string,
): GuestFailure {
  return {
    name,
    network: { data, datasource },
    warning,
    shown: ({ network = '' }) => !network.includes('192.0.2.5'),
  };
}

export const NETPLAN = 'version: 2\nethernets:\n  canary0:\n    addresses: [192.0.2.5/24]\n';
export const openStack = (link = 'canary0') =>
  JSON.stringify({
    links: [{ id: 'canary0', name: 'eth0', type: 'phy', ethernet_mac_address: '52:54:00:12:34:56' }],
    networks: [{ id: 'n', link, type: 'ipv4', ip_address: '192.0.2.5', netmask: '255.255.255.0' }],
  });

/** Each list is one boot. A module stops at its first failure, so a boot has at most one for files and one for users. */
export const BOOTS: GuestFailure[][] = [
  [
    {
      name: 'content with characters that are not base64',
      parts: [config('write_files:', '- {path: /garbled, encoding: b64, content: "canary: 42"}')],
      warning: 'cloud-init drops those characters and decodes the rest',
      shown: (guest) => guest.file('/garbled')?.bytes.toString('base64') === 'canary42',
    },
    {
      name: 'permissions without their 0',
      parts: [config('write_files:', '- {path: /decimal, content: canary, permissions: 644}')],
      warning: 'read as decimal',
      shown: (guest) => guest.file('/decimal')?.mode === '1204',
    },
    {
      name: 'permissions as chmod takes them',
      parts: [config('write_files:', '- {path: /symbolic, content: canary, permissions: u+x}')],
      warning: 'the file gets 0644',
      shown: (guest) => guest.file('/symbolic')?.mode === '0644',
    },
    {
      name: "Terraform's variable in a setting",
      parts: [config('write_files:', '- path: /${canary}')],
      warning: 'Terraform',
      shown: (guest) => !!guest.file('/${canary}'),
    },
    fatalFile('content that is a mapping', 'content: {debug: true}', 'content must be text, or '),
    {
      name: 'a password that stays locked',
      parts: [users(`{name: locked, passwd: ${HASH}}`)],
      warning: 'locks this password',
      shown: ({ users }) => users.locked.password.startsWith('!'),
    },
    {
      name: 'a passwd that is not a hash',
      parts: [users('{name: plain, passwd: canary, lock_passwd: false}')],
      warning: "must be a password's hash",
      shown: ({ users }) => users.plain.password === 'canary',
    },
    {
      name: 'a chpasswd password without its type',
      parts: [`${users('{name: changed}')}chpasswd: {users: [{name: changed, password: canary}]}\n`],
      warning: 'set "type: text"',
      shown: ({ users }) => users.changed.password === 'canary',
    },
    {
      name: 'one user in two parts',
      parts: ['first', 'canary'].map((it) => users(`{name: twice, ssh_authorized_keys: [${key(it)}]}`)),
      warning: "keeps only the first entry's value",
      shown: ({ users }) => users.twice.authorizedKeys.join() === key('first'),
    },
    {
      name: 'top-level keys without the default user',
      parts: [users('{name: keyless}'), config(`ssh_authorized_keys: [${key('canary')}]`)],
      warning: 'these keys go only to root',
      shown: (guest) =>
        !('debian' in guest.users) &&
        guest.users.keyless.authorizedKeys.length === 0 &&
        /command=.* canary$/m.test(guest.file('/root/.ssh/authorized_keys')!.text),
    },
    {
      name: 'an unquoted MAC address',
      network: { data: `${NETPLAN}    match: {macaddress: 52:54:00:12:34:56}\n`, datasource: 'NoCloud' },
      warning: 'must be a MAC address as text',
      // The rule that names the interface holds the address as a number in base 60.
      shown: (guest) =>
        !!guest.file('/etc/udev/rules.d/70-persistent-net.rules')?.text.includes('41135085296'),
    },
  ],
  [
    fatalFile('content that is not base64', 'encoding: b64, content: not canary', 'not base64, so '),
    fatalUser("a user with the name of a distribution's group", '{name: operator}', 'Debian and Ubuntu have'),
    {
      name: 'a top-level password without the default user',
      parts: [users('{name: before}'), config('password: canary')],
      warning: 'this password is set for nobody',
      shown: ({ warnings }) => warnings.some((line) => line.startsWith('No default or defined user')),
    },
    deadScript('a header with a bang', '#!cloud-config', 'write exactly "#cloud-config"'),
    deadScript('a folded script', '#!/bin/bash apt-get update', 'passed as one argument'),
    deadScript('two options for a shell', '#!/bin/bash -e -x', 'passed as one argument'),
    deadScript('an option through env', '#!/usr/bin/env sh -e', 'one argument'),
    deadScript('an interpreter without its path', '#!bash', 'needs its full path'),
    deadScript('escaped line breaks', '#!/bin/sh\\ntrue', 'holds a backslash'),
    deadScript('a boothook without a shebang', '#cloud-boothook', 'a boothook needs a "#!" line'),
    deadScript('a folded jinja script', jinja('#!/bin/sh echo a b'), 'passed as one argument'),
    deadNetwork(
      'netplan without a version',
      'NoCloud',
      NETPLAN.replace('version: 2\n', ''),
      'without its version',
    ),
  ],
  [
    fatalFile('text that is declared as gzip', 'encoding: gzip, content: canary', 'not whole gzip, so '),
    fatalUser(
      'a user who lists a group of the same name',
      '{name: app, groups: [app]}',
      'this config first creates',
    ),
    unrendered('jinja without its header', '{{ ds.meta_data.canary }}', 'jinja'),
    unrendered("Helm's value in a command", '{{ .Values.canary }}', 'Helm'),
    unrendered("Terraform's variable in a command", '${var.canary}', 'Terraform'),
    unrendered('a placeholder without template: true', '((values.canary))', 'set "template: true"'),
    unrendered('a placeholder with spaces', '(( values.canary ))', 'remove the space'),
    deadNetwork(
      'network data that is not YAML',
      'NoCloud',
      NETPLAN.replace('\ne', '\n  e'),
      'cannot read this network data',
    ),
  ],
  [
    fatalFile(
      'gzip that is cut short',
      `encoding: gz+b64, content: ${base64(gzipSync('canary').subarray(0, 18))}`,
      'not whole gzip, so ',
    ),
    {
      name: 'a user without its dash',
      parts: [config('users:', '  name: canary', '  shell: /bin/bash')],
      warning: 'does not create this user',
      shown: ({ users }) => Object.keys(users).length === 0,
    },
    {
      name: 'a mapping in runcmd, in a jinja template',
      parts: [
        jinja(config('final_message: "{{ v1.distro }}"', 'runcmd:', '- touch /ran', '- echo canary: hi')),
      ],
      warning: 'none of runcmd would run',
      shown: (guest) => !guest.file('/ran'),
    },
    deadNetwork("OpenStack's format for NoCloud", 'NoCloud', openStack(), 'only a config drive carries'),
  ],
  [
    fatalFile(
      'an owner who is created later',
      'owner: "app:app"',
      'only after files are written, so ',
      'users: [app]',
    ),
    {
      name: 'a tab in a jinja template',
      parts: [jinja(config('runcmd:', '- touch /ran {{ v1.distro }}', 'fqdn:\tcanary'))],
      warning: 'cloud-init will drop this part',
      shown: (guest) => !guest.file('/ran'),
    },
    deadNetwork('netplan on a config drive', 'ConfigDrive', NETPLAN, 'a config drive carries neither'),
  ],
  [
    fatalFile('an owner by number', 'owner: "0:0"', 'never by number, so '),
    deadNetwork('a network whose link is missing', 'ConfigDrive', openStack('other'), 'no link has this id'),
  ],
  [
    {
      name: 'a key that appears twice',
      parts: [config('bootcmd: [touch /canary]', 'bootcmd: [touch /last]')],
      warning: 'only the last counts',
      shown: (guest) => !guest.file('/canary') && !!guest.file('/last'),
    },
    {
      name: 'an argument that YAML changes',
      parts: [config('runcmd: [[sh, -c, "echo $0 >/argument", 0644]]')],
      warning: 'would reach the command changed',
      shown: (guest) => guest.file('/argument')?.text === '420\n',
    },
    {
      name: 'network settings in user data',
      // If it counted, this would replace the image's own `config: disabled`.
      parts: [
        config(
          'network:',
          '  version: 1',
          '  config: [{type: nameserver, address: [192.0.2.5], search: [canary]}]',
        ),
      ],
      warning: 'user data cannot configure the network',
      shown: (guest) =>
        guest.network === undefined &&
        guest.file('/var/log/cloud-init.log')!.text.includes('network config disabled'),
    },
  ],
  [
    {
      name: 'a syntax error in a script',
      parts: ['#!/bin/bash\ntouch /script-before\nzone=$$(cat /canary)\ntouch /script-after\n'],
      warning: 'the shell cannot parse this, so it and later commands do not run',
      shown: stopsBetween('script'),
    },
    {
      name: "bash's syntax under sh",
      parts: [script('touch /sh-before', 'canary=(a b)', 'touch /sh-after')],
      warning: 'dash cannot parse this',
      shown: stopsBetween('sh'),
    },
    {
      name: 'a syntax error in bootcmd',
      parts: [config('bootcmd: [touch /boot-before, "git checkout %(canary)s", touch /boot-after]')],
      warning: 'the shell cannot parse this',
      shown: stopsBetween('boot'),
    },
    {
      name: 'a command that YAML cuts',
      parts: [
        config('runcmd:', '- touch /cut-before', "- echo 'canary #1' > /etc/issue", '- touch /cut-after'),
      ],
      warning: 'YAML ends the command',
      shown: stopsBetween('cut'),
    },
    {
      name: 'a hyphen in a jinja name',
      parts: [jinja(script('touch /hyphen # {{ v1.local-hostname }} canary'))],
      warning: 'jinja reads this hyphen as a minus',
      shown: (guest) => !guest.file('/hyphen'),
    },
    {
      name: 'a file in a home that does not exist yet',
      parts: [config('users: [default, {name: canary}]', 'write_files: [{path: /home/canary/a}]')],
      warning: 'root will own the home',
      shown: (guest) => 'canary' in guest.users && guest.file('/home/canary')?.owner === 'root:root',
    },
    {
      name: 'passwd for root',
      parts: [users(`{name: root, lock_passwd: false, passwd: ${HASH}}`)],
      warning: 'passwd is not applied to a user who exists',
      shown: (guest) => !guest.file('/etc/shadow')!.text.includes('$6$salt'),
    },
    {
      name: 'a key that is not a key',
      parts: [users('{name: stub, ssh_authorized_keys: [ssh-ed25519 <canary>]}')],
      warning: 'this is not a public key',
      shown: ({ users, output }) => 'stub' in users && output.includes('stub has no key'),
    },
    deadNetwork(
      'a network key at the wrong level',
      'NoCloud',
      'version: 2\nethernets:\n  a:\n    match:\n      name: canary0\n      addresses: [192.0.2.5/24]\n',
      'belongs at another level',
    ),
  ],
  [
    unrendered('ERB', '<%= canary %>', 'ERB'),
    unrendered('CloudFormation', '${AWS::Region}', 'never rendered'),
    {
      name: "an exit before a later part's commands",
      parts: [config('runcmd: [touch /exit-before, exit 0]'), config('runcmd: [touch /exit-after]')],
      warning: "skips a later part's commands",
      shown: stopsBetween('exit'),
    },
    {
      name: 'a merge rule that drops its own list',
      parts: [
        config('write_files: [{path: /merge-before}]'),
        config(
          'merge_how: list(append)+dict(no_replace,recurse_dict)',
          'write_files: [{path: /merge-after}]',
        ),
      ],
      warning: 'drops this list',
      shown: stopsBetween('merge'),
    },
    {
      name: 'a merge rule that overwrites an earlier list',
      parts: [
        config('bootcmd: [touch /canary, touch /second]'),
        config('merge_how: list()+dict(recurse_list)', 'bootcmd: [touch /first]'),
      ],
      warning: 'overwrites the first items',
      shown: (guest) => !guest.file('/canary') && !!guest.file('/first') && !!guest.file('/second'),
    },
    deadNetwork(
      'an address outside subnets',
      'NoCloud',
      'version: 1\nconfig: [{type: physical, name: canary0, address: 192.0.2.5/24}]\n',
      'indent it under an item of subnets',
    ),
  ],
  [
    {
      name: 'a merge rule that replaces an earlier list',
      parts: [
        config('runcmd: [touch /canary]'),
        config('merge_how: list(append)+dict(replace,recurse_list)', 'runcmd: [touch /later]'),
      ],
      warning: "drops an earlier part's list",
      shown: (guest) => !guest.file('/canary') && !!guest.file('/later'),
    },
  ],
];

/** Says for which users sshd would find no key. */
export const AFTER_BOOT =
  'cd /home; for user in *; do ssh-keygen -lf $user/.ssh/authorized_keys || echo $user has no key; done';

export const GUEST_FAILURES = BOOTS.flat();

/** Goes into every boot, to show that a sound script does run there. */
export const CONTROL = script('touch /control');

export function contentFor({ parts = [CONTROL], network }: Pick<GuestFailure, 'parts' | 'network'>) {
  return contentOf(parts, {
    networkData: network?.data,
    carrier: { networkDatasource: network?.datasource },
  });
}
