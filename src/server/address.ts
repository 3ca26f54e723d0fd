import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';

/** With no host, every interface. */
export interface Address {
  readonly host: string | undefined;
  readonly port: number;
}

const MAX_PORT = 65535;

/** Reads an address as Go does: `:9443`, `127.0.0.1:9443` or `[::1]:9443`. */
export function parseAddress(text: string): Address | undefined {
  const match = /^(?:\[([^\]]+)\]|([^:[\]]+))?:(\d+)$/.exec(text);
  if (!match || Number(match[3]) > MAX_PORT) return undefined;
  return { host: match[1] ?? match[2], port: Number(match[3]) };
}

/** Gives the port, which the system picks when it is 0. */
export async function listen(server: Server, address: Address): Promise<number> {
  await once(server.listen({ ...address }), 'listening');
  return (server.address() as AddressInfo).port;
}
