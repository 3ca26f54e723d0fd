/** The top-level keys that cloud-init reads, in releases from 22.4 on. */
const KNOWN_KEYS = new Set(
  `allow_public_ssh_keys ansible apk_repos apt apt_ftp_proxy apt_http_proxy apt_https_proxy apt_mirror
  apt_pipelining apt_preserve_sources_list apt_proxy apt_reboot_if_required apt_sources apt_update apt_upgrade
  authkey_hash autoinstall bootcmd byobu_by_default ca-certs ca_certs chef chpasswd cloud_config_modules
  cloud_final_modules cloud_init_modules create_hostname_file datasource datasource_list def_log_file
  device_aliases disable_ec2_metadata disable_root disable_root_opts disk_setup drivers fan final_message fqdn
  fs_setup groups growpart grub-dpkg grub_dpkg hostname keyboard landscape launch-index locale
  locale_configfile log_cfgs lxd manage_etc_hosts manage_resolv_conf manual_cache_clean mcollective merge_how
  merge_type migrate mount_default_fields mounts network no_ssh_fingerprints ntp output
  package_reboot_if_required package_update package_upgrade packages password phone_home power_state
  prefer_fqdn_over_hostname preserve_hostname puppet random_seed reporting resize_rootfs resolv_conf
  rh_subscription rpi rsyslog runcmd salt_minion snap spacewalk ssh ssh_authorized_keys ssh_deletekeys
  ssh_fp_console_blacklist ssh_genkeytypes ssh_import_id ssh_key_console_blacklist ssh_keys
  ssh_publish_hostkeys ssh_pwauth ssh_quiet_keygen swap syslog_fix_perms system_info timezone ubuntu_advantage
  ubuntu_pro updates user users vendor_data version wireguard write_files yum_repo_dir yum_repos zypper`.split(
    /\s+/,
  ),
);

export function isKnownKey(key: string): boolean {
  return KNOWN_KEYS.has(key);
}

/** The known key that is a slip or two away. */
export function suggestKey(key: string): string | undefined {
  const typed = lettersOf(key.slice(0, 40));
  let best: string | undefined;
  let bestDistance = typed.length < 6 ? 2 : 3;
  for (const known of KNOWN_KEYS) {
    const letters = lettersOf(known);
    if (Math.abs(letters.length - typed.length) >= bestDistance) continue;
    const distance = editDistance(typed, letters);
    if (distance < bestDistance) [best, bestDistance] = [known, distance];
  }
  return best;
}

function lettersOf(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '');
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const replace = (row[j] ?? 0) + (from[i] === to[j] ? 0 : 1);
      next.push(Math.min(replace, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[to.length] ?? 0;
}
