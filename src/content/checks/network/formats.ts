// The three formats of network data, as far as a mistake in them can be told without the machine.
import {
  ANYTHING,
  anyOf,
  BOOLEAN,
  INTEGER,
  listOf,
  mappingOf,
  matching,
  namesFor,
  NULL,
  oneOf,
  TEXT,
  words,
} from '../settings/rules.js';

/** netplan and OpenStack have many more keys than cloud-init documents, and they keep gaining more. */
const OPEN = { incomplete: true };
const TEXTS = listOf(TEXT);
/** netplan reads every scalar as text, so quotes do no harm. */
const SWITCH = {
  ...anyOf(BOOLEAN, matching(/^(true|false|yes|no|on|off|y|n)$/i, 'text')),
  expected: BOOLEAN.expected,
};
const NUMBER = { ...anyOf(INTEGER, matching(/^\d+$/, 'text')), expected: INTEGER.expected };
/** Unquoted, a MAC address of digits alone is a number in base 60. */
const MAC = { ...TEXT, expected: 'a MAC address as text' };

const device = {
  'dhcp4 dhcp6 optional critical accept-ra ipv6-privacy ignore-carrier': SWITCH,
  addresses: listOf(
    anyOf(
      matching(/^[^/\s]+\/\d+$/, 'an address with its prefix length, such as 192.0.2.5/24'),
      namesFor(ANYTHING),
    ),
  ),
  'gateway4 gateway6 dhcp-identifier': TEXT,
  nameservers: anyOf(mappingOf({ 'addresses search': TEXTS }), NULL),
  routes: listOf(
    mappingOf(
      { 'to via from scope type': TEXT, 'metric table mtu': NUMBER, 'on-link': SWITCH },
      { ...OPEN, required: ['to'] },
    ),
  ),
  'mtu ipv6-mtu': NUMBER,
  macaddress: MAC,
  renderer: oneOf('networkd', 'NetworkManager', 'sriov'),
  [`dhcp4-overrides dhcp6-overrides ra-overrides routing-policy link-local optional-addresses activation-mode
    ipv6-address-generation ipv6-address-token openvswitch networkmanager`]: ANYTHING,
};
const devices = (keys: Parameters<typeof mappingOf>[0], required: string[] = []) =>
  anyOf(
    mappingOf(
      { renderer: device.renderer },
      { others: mappingOf({ ...device, ...keys }, { ...OPEN, required }) },
    ),
    NULL,
  );

export const NETPLAN = mappingOf(
  {
    'version renderer wifis tunnels vrfs modems dummy-devices virtual-ethernets nm-devices openvswitch':
      ANYTHING,
    ethernets: devices({
      match: mappingOf({ name: TEXT, macaddress: MAC, driver: anyOf(TEXT, TEXTS) }, OPEN),
      'set-name link': TEXT,
      'wakeonlan emit-lldp': SWITCH,
      auth: ANYTHING,
    }),
    'bonds bridges': devices({ interfaces: TEXTS, parameters: namesFor(ANYTHING) }),
    vlans: devices({ id: NUMBER, link: TEXT }, ['id', 'link']),
  },
  OPEN,
);

const route = { 'network destination netmask gateway': TEXT, 'metric prefix': NUMBER };
const subnet = mappingOf(
  {
    type: oneOf(
      ...words(
        'dhcp dhcp4 dhcp6 static static6 manual loopback ipv6_slaac ipv6_dhcpv6-stateful ipv6_dhcpv6-stateless',
      ),
    ),
    'address broadcast gateway control': TEXT,
    'dns_nameservers dns_search': anyOf(TEXTS, TEXT),
    routes: listOf(mappingOf(route, OPEN)),
    'netmask prefix metric mtu ipv4 ipv6 accept-ra': ANYTHING,
  },
  { ...OPEN, required: ['type'] },
);

export const VERSION_1 = mappingOf(
  {
    version: ANYTHING,
    config: listOf(
      mappingOf(
        {
          ...route,
          type: oneOf(...words('physical bond bridge vlan nameserver route loopback infiniband')),
          'name vlan_link interface': TEXT,
          mac_address: anyOf(MAC, NULL),
          'mtu vlan_id': anyOf(NUMBER, NULL),
          subnets: anyOf(listOf(subnet), NULL),
          'bond_interfaces bridge_interfaces': TEXTS,
          'address search': anyOf(TEXTS, TEXT),
          'params accept-ra id': ANYTHING,
        },
        { ...OPEN, required: ['type'] },
      ),
    ),
  },
  { ...OPEN, required: ['config'] },
);

const withOthers = (required: string) => ({ others: ANYTHING, required: words(required) });

export const OPENSTACK = mappingOf(
  {
    links: listOf(mappingOf({ type: TEXT }, withOthers('id type'))),
    networks: listOf(
      mappingOf({ 'type ip_address': TEXT, routes: listOf(namesFor(ANYTHING)) }, withOthers('link type')),
    ),
    services: listOf(mappingOf({ address: TEXT }, withOthers('address'))),
  },
  { ...OPEN, required: ['links'] },
);
