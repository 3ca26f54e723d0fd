import { PUBLIC_KEY } from '../recipes.js';

/** A sound config that uses every field of version 3.`minor`. */
export function everyField(minor: number) {
  const since = <T>(first: number, fields: T) => (minor >= first ? fields : undefined);
  const remote = (name: string) => ({
    source: `https://example.org:8443/${name}?a=b`,
    verification: { hash: `sha512-${'a'.repeat(128)}` },
    ...since(1, { compression: 'gzip', httpHeaders: [{ name: 'a', value: 'b' }, { name: 'c' }] }),
  });
  const guid = '0fc63daf-8483-4772-8e79-3d69d8477de4';
  const service = '# A comment\n[Unit]\nDescription=a\n\n[Service]\nExecStart=/bin/a \\\n  b\n';
  const luks = [
    {
      name: 'a',
      device: '/dev/md/a',
      label: 'a',
      uuid: guid,
      options: ['-a'],
      wipeVolume: true,
      keyFile: remote('key'),
    },
    {
      name: 'b',
      device: '/dev/vde',
      clevis: {
        tpm2: true,
        threshold: 2,
        tang: [{ url: 'http://example.org', thumbprint: 'a', ...since(4, { advertisement: '{}' }) }],
      },
      ...since(4, { discard: true, openOptions: ['-a', '-b'] }),
    },
    { name: 'c', device: '/dev/vdf', clevis: { custom: { pin: 'sss', config: '{}', needsNetwork: true } } },
    { name: 'd', device: '/dev/vdg', ...since(5, { cex: { enabled: true } }) },
  ];
  return {
    ignition: {
      version: `3.${minor}.0`,
      config: { merge: [remote('a'), { source: 's3://bucket/a' }], replace: remote('b') },
      timeouts: { httpResponseHeaders: 10, httpTotal: 60 },
      security: { tls: { certificateAuthorities: [remote('ca')] } },
      ...since(1, {
        proxy: { httpProxy: 'http://example.org', httpsProxy: 'https://example.org', noProxy: ['a'] },
      }),
    },
    passwd: {
      users: [
        { name: 'core', sshAuthorizedKeys: [PUBLIC_KEY], groups: ['a', 'b'], uid: 1000, passwordHash: '*' },
        { name: 'a', gecos: 'a', homeDir: '/a', primaryGroup: 'a', shell: '/bin/sh', system: true },
        {
          name: 'b',
          noCreateHome: true,
          noUserGroup: true,
          noLogInit: true,
          ...since(2, { shouldExist: true }),
        },
      ],
      groups: [{ name: 'a', gid: 1000, passwordHash: '*', system: true, ...since(2, { shouldExist: true }) }],
    },
    storage: {
      disks: [
        {
          device: '/dev/vdb',
          wipeTable: true,
          partitions: [
            {
              number: 1,
              label: 'a',
              startMiB: 1,
              sizeMiB: 100,
              guid,
              typeGuid: guid,
              wipePartitionEntry: true,
            },
            { number: 2, label: 'b', startMiB: 101, sizeMiB: 0, ...since(2, { resize: true }) },
            { number: 3, shouldExist: false },
          ],
        },
      ],
      raid: [{ name: 'a', level: 'raid1', devices: ['/dev/vdc', '/dev/vdd'], spares: 1, options: ['-a'] }],
      filesystems: [
        { device: '/dev/vdb1', format: 'xfs', path: '/var/a', label: 'a', uuid: guid, wipeFilesystem: true },
        { device: '/dev/vdb2', format: 'ext4', options: ['-a', '-a'], ...since(1, { mountOptions: ['ro'] }) },
      ],
      ...since(2, { luks }),
      files: [
        {
          path: '/etc/a',
          mode: 420,
          overwrite: true,
          contents: { source: 'data:,a%20b' },
          user: { name: 'a' },
        },
        { path: '/opt/a/b', append: [{ source: 'data:text/plain;charset=utf-8;base64,YQ==' }, remote('c')] },
      ],
      directories: [{ path: '/opt/a', mode: 493, group: { id: 1000 } }],
      links: [
        { path: '/etc/b', target: '/opt/a', user: { id: 0 } },
        { path: '/etc/c', target: '/etc/a', hard: true },
      ],
    },
    systemd: {
      units: [
        { name: 'a.service', enabled: true, contents: `${service}[Install]\nWantedBy=multi-user.target\n` },
        {
          name: 'b@.service',
          contents: service,
          dropins: [{ name: 'a.conf', contents: '[Service]\nUser=a' }],
        },
        { name: 'c.timer', mask: true },
      ],
    },
    ...since(3, { kernelArguments: { shouldExist: ['a'], shouldNotExist: ['b'] } }),
  };
}
