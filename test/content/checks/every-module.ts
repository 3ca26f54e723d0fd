import { config } from '../recipes.js';

/** A sound cloud-config that uses every module whose settings are checked. */
export const EVERY_MODULE = config(`
users:
- default
- name: ops
  gecos: Operations
  homedir: /srv/ops
  shell: /bin/bash
  uid: 1500
  groups: [adm, docker]
  sudo: ALL=(ALL) NOPASSWD:ALL
  lock_passwd: false
  hashed_passwd: $6$salt$hash
  expiredate: "2030-01-31"
  ssh_authorized_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFcDDaOcSSlP4xZ2V1lOXVwj59QR18i71hCi0IGsFePb ops]
groups: [docker, {readers: [root]}]
ssh_authorized_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFcDDaOcSSlP4xZ2V1lOXVwj59QR18i71hCi0IGsFePb default]
ssh_genkeytypes: [ed25519]
ssh_keys: {ed25519_private: secret, ed25519_public: ssh-ed25519 AAAA}
ssh_publish_hostkeys: {enabled: true, blacklist: [rsa]}
ssh_import_id: ["gh:example"]
ssh_pwauth: false
ssh_deletekeys: true
disable_root: true
password: secret
chpasswd:
  expire: false
  users: [{name: ops, password: secret, type: text}, {name: root, type: RANDOM}]
write_files:
- {path: /etc/a, content: "\${HOME}", permissions: "0600", owner: "root:adm", append: true}
- {path: /etc/b, content: YQ==, encoding: b64, owner: "ops:ops", defer: true}
- {path: /etc/c, source: {uri: "https://example.org/c", headers: {Accept: text/plain}}}
packages: [git, [nginx, "1.22.1"], {snap: [lxd]}]
package_update: true
package_upgrade: false
apt:
  preserve_sources_list: false
  primary: [{arches: [default], uri: "https://example.org/debian"}]
  sources:
    tools: {source: "deb https://example.org \${RELEASE} main", keyid: F430BBA5}
yum_repos:
  tools: {name: Tools, baseurl: "https://example.org/\${releasever}", enabled: true, gpgcheck: false}
snap: {commands: [snap install lxd, [snap, list]], assertions: [signed]}
ca_certs: {remove_defaults: false, trusted: [certificate]}
mounts: [[/dev/vdb, /data, ext4, defaults, "0", "2"]]
swap: {filename: /swap.img, size: auto, maxsize: 2G}
device_aliases: {data: /dev/vdb}
disk_setup: {data: {table_type: gpt, layout: [50, [50, 82]], overwrite: false}}
fs_setup: [{label: data, filesystem: ext4, device: /dev/vdb, partition: auto}]
growpart: {mode: auto, devices: [/]}
resize_rootfs: noblock
ntp: {enabled: true, ntp_client: chrony, servers: [time.example.org], config: {service_name: chrony}}
hostname: web
fqdn: web.example.org
preserve_hostname: false
manage_etc_hosts: localhost
timezone: UTC
keyboard: {layout: de}
power_state: {mode: reboot, delay: 1, message: Rebooting, timeout: 30, condition: true}
final_message: Up after \${uptime}
runcmd: ["docker ps --format '{{.Names}}' >\${HOME}/names"]`);
