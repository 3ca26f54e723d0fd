// What each kind's provider does with a machine's object, from the table of kinds.
import { machineStatus } from '../real/support/machine-status.js';
import { unwrapped } from '../support/kinds/decoding.js';
import { guestOf, manifestIn, rowOf } from '../support/kinds/machines.js';
import {
  allows,
  EXTERNAL_NAME,
  FAILS_AFTER_MS,
  FAILS_LATER,
  filledIn,
  instanceStatus,
  POLL_MS,
  triggerOf,
} from '../support/upjet.js';
import type { Body } from '../support/wire.js';
import { serialOf, type ApiServer } from './api-server.js';
import { Controller, RETRY_MS, type Clock } from './controller.js';
import { nextHostState, type HostState } from './metal3.js';
import { isEqual, isTerminating } from './objects.js';

/** User data with this text boots a machine that never becomes ready. */
export const NEVER_READY = 'never-ready';
/** User data with this text leaves a machine in its cloud's error state. An InstanceV2 then still says Ready. */
export const BOOT_ERROR = 'boot-error';

/** The real machine behind an object. */
export interface Server {
  /** The user data that it booted with, which is empty if it had none. Undefined while it runs nothing. */
  runs?: string;
  /** The Secrets that its spec named when it came up. */
  bootedWith?: string[];
  boots: number;
  ready: boolean;
  /** When the boot, the wipe or the deletion that is under way ends. */
  busyUntil?: number;
  isBeingDeleted?: boolean;
  isImported?: boolean;
  /** The generation of the object that its status describes. */
  generation?: number;
  hostState?: HostState;
  /** What upjet knows of an InstanceV2: the `userData` that it created it with, and when and why it last looked. */
  upjet?: {
    userData: string | undefined;
    trigger?: string;
    lookedAt?: number;
    looks?: number;
    powerState?: string;
  };
}

/** The names of the Secrets that a machine's provider would read. */
export function secretsOf(object: Body): string[] {
  const names = new Set<string>();
  rowOf(object).guest(manifestIn(object), (name) => void (name && names.add(name)));
  return [...names];
}

/** Whether new user data in the spec reboots the machine. */
export const rebootsOnWrite = (object: Body): boolean =>
  rowOf(object).change === 'Restarts' || manifestIn(object).spec.forProvider?.reinstall?.enabled === true;

/** The ID that a managed resource shows in `status.atProvider.id` once its machine has booted. */
export const cloudIdOf = ({ metadata }: Body) => `id-${metadata.uid}`;

/** The address that an InstanceV2 shows in `status.atProvider.accessIpV4`. No two objects have the same. */
export function addressOfMachine(object: Body): string {
  const serial = serialOf(object);
  return `10.${(serial >> 16) & 255}.${(serial >> 8) & 255}.${serial & 255}`;
}

export class Providers extends Controller {
  /** By the object's UID. */
  readonly servers = new Map<string, Server>();
  /** The machines that the cloud had before Crossplane: the user data that each runs, by external name. */
  readonly existing = new Map<string, string>();
  readonly #machines = new Map<string, Body>();

  constructor(api: ApiServer, clock: Clock) {
    super(api, clock);
    api.watchers.push((before, after) => {
      if (!after) this.#machines.delete(before.metadata.uid);
      else if (rowOf(after)) this.#machines.set(after.metadata.uid, after);
    });
    api.validations.set(
      "An ORC Server's userData is immutable.",
      (after, before) =>
        !before?.apiVersion.startsWith('openstack.k-orc.cloud/') ||
        isEqual(before.spec.resource?.userData, after.spec.resource?.userData),
    );
  }

  machines(): Body[] {
    return [...this.#machines.values()];
  }

  /** The user data in a machine's spec. Undefined while a Secret that it names is missing. */
  contentOf(object: Body): string | undefined {
    const secrets = this.#secretsFor(object);
    const { userData } = guestOf(object, secrets);
    if (userData) return unwrapped(userData);
    const exists = (name: string) => secrets.some((it) => manifestIn(it).metadata.name === name);
    return secretsOf(object).every(exists) ? '' : undefined;
  }

  /** Boots a machine again from its current spec, as `virtctl restart` does. */
  restart(object: Body): void {
    const server = this.servers.get(object.metadata.uid);
    server.runs = undefined;
    this.#report(object, server, false);
  }

  protected manages(object: Body): boolean {
    return object.kind === 'Object' || rowOf(object) !== undefined;
  }

  protected reconcile(object: Body): number | undefined {
    if (!rowOf(object)) {
      if (!object.status) this.api.patch(object, { status: statusOf(object, true) });
      return undefined;
    }
    const { uid } = object.metadata;
    const server = this.servers.get(uid) ?? { boots: 0, ready: false };
    this.servers.set(uid, server);
    if (isTerminating(object)) return this.#delete(object, server);
    return object.kind === 'BareMetalHost' ? this.#reconcileHost(object, server) : this.#run(object, server);
  }

  #delete(object: Body, server: Server): number | undefined {
    if (!server.isBeingDeleted)
      Object.assign(server, { isBeingDeleted: true, ready: false, busyUntil: this.later() });
    if (this.clock.now < server.busyUntil) return server.busyUntil;
    this.api.finalize(object);
    return undefined;
  }

  /** Returns whether the machine exists or may be created. Terraform cannot read an imported machine's user data. */
  #lookFor(object: Body, server: Server): boolean {
    const runs = this.existing.get(object.metadata.annotations?.[EXTERNAL_NAME]);
    if (runs !== undefined) {
      Object.assign(server, { runs, boots: 1, busyUntil: this.clock.now, isImported: true });
      if (object.kind === 'InstanceV2') server.upjet = { userData: undefined };
      return true;
    }
    if (allows(object, 'Create')) return true;
    const message = 'observe failed: external resource does not exist';
    const conditions = [{ type: 'Synced', status: 'False', reason: 'ReconcileError', message }];
    this.api.patch(object, { status: { conditions } });
    return false;
  }

  #run(object: Body, server: Server): number | undefined {
    if (server.runs === undefined && !this.#lookFor(object, server)) return undefined;
    if (server.runs === undefined || rebootsOnWrite(object)) {
      // Upjet reads a missing Secret as empty. The other providers wait for it.
      const content = this.contentOf(object) ?? (/\.jet\.|upbound/.test(object.apiVersion) ? '' : undefined);
      if (content === undefined && server.runs === undefined) return this.clock.now + RETRY_MS;
      if (content !== undefined && content !== server.runs && !(server.isImported && content === '')) {
        Object.assign(server, { runs: content, boots: server.boots + 1, busyUntil: this.later() });
        if (object.kind === 'InstanceV2') server.upjet = { userData: object.spec.forProvider.userData };
        // Upjet leaves the status as it was, Ready included, until it has finished an update.
        // It sees no update in a field that is removed, so that restart is only the model's.
        if (server.boots > 1 && object.spec.forProvider && content !== '') server.ready = false;
        else this.#report(object, server, false);
        return server.busyUntil;
      }
    }
    if (this.clock.now < server.busyUntil) return server.busyUntil;
    if (server.upjet && !server.runs.includes(NEVER_READY)) return this.#observeInstance(object, server);
    const isReported = server.ready && server.generation === object.metadata.generation;
    if (!isReported && boots(server.runs)) this.#report(object, server, true);
    return undefined;
  }

  /** An InstanceV2 shows its server as it was when upjet last looked, which is after a write and at each poll. */
  #observeInstance(object: Body, server: Server): number | undefined {
    const { upjet } = server;
    const { now } = this.clock;
    const trigger = triggerOf(object);
    const lookedAt = trigger === upjet.trigger ? now - ((now - upjet.lookedAt) % POLL_MS) : now;
    if (trigger !== upjet.trigger || lookedAt !== upjet.lookedAt) upjet.looks = (upjet.looks ?? 0) + 1;
    Object.assign(upjet, { trigger, lookedAt });
    // Adding the finalizer loses what the first look found, and with nothing to fill in, no second look follows.
    if (server.isImported && upjet.looks === 1 && !allows(object, 'LateInitialize')) {
      const conditions = [{ type: 'Synced', status: 'True', reason: 'ReconcileSuccess' }];
      this.api.patch(object, { status: { conditions } });
      return lookedAt + POLL_MS;
    }

    const failsAt = server.busyUntil + lifetimeOf(server.runs);
    const powerState = lookedAt < failsAt ? 'active' : 'error';
    server.ready = now < failsAt;
    if (powerState !== upjet.powerState || server.generation !== object.metadata.generation) {
      const id = cloudIdOf(object);
      const found = { id, address: addressOfMachine(object), userData: upjet.userData, powerState } as const;
      const filled = this.api.patch(object, filledIn(object, found));
      this.api.patch(object, { status: instanceStatus(filled, found) });
      server.generation = filled.metadata.generation;
      upjet.powerState = powerState;
    }
    // A poll that would find nothing new is left out, so that an idle fleet costs nothing.
    return powerState === 'active' && failsAt < Infinity ? lookedAt + POLL_MS : undefined;
  }

  /** A host reads its user data each time that it is provisioned, and runs nothing once it is deprovisioned. */
  #reconcileHost(host: Body, server: Server): number | undefined {
    const isBusy = this.clock.now < server.busyUntil;
    const isStuck = server.hostState === 'provisioning' && !boots(server.runs);
    const state = nextHostState(host, server.hostState, !isBusy && !isStuck);
    if (state === server.hostState) return isBusy ? server.busyUntil : undefined;

    if (state === 'provisioning') {
      const runs = this.contentOf(host);
      if (runs === undefined) return this.clock.now + RETRY_MS;
      Object.assign(server, { runs, boots: server.boots + 1, busyUntil: this.later() });
    } else if (state === 'deprovisioning')
      Object.assign(server, { runs: undefined, busyUntil: this.later() });
    server.hostState = state;
    const image = state === 'provisioned' ? { image: host.spec.image } : {};
    const provisioning = { state, ...(state === 'available' ? { image: null } : image) };
    this.#report(host, server, state === 'provisioned', { provisioning });
    return this.clock.now;
  }

  #report(object: Body, server: Server, ready: boolean, more: Body = {}): void {
    if (ready !== server.ready) server.bootedWith = ready ? secretsOf(object) : undefined;
    Object.assign(server, { ready, generation: object.metadata.generation });
    const status = statusOf(object, ready);
    if (ready && object.kind !== 'Object' && object.spec.forProvider)
      status.atProvider = { id: cloudIdOf(object), ...status.atProvider };
    if (ready && object.apiVersion.startsWith('metal.equinix.jet.'))
      status.atProvider.updated = `boot-${server.boots}`;
    for (const key in more) status[key] = { ...status[key], ...more[key] };
    const echoed = { apiVersion: object.apiVersion, spec: JSON.parse(JSON.stringify(object.spec)), status };
    if (object.kind !== 'Object' && !server.upjet)
      rowOf(object).echo?.(echoed, guestOf(object, this.#secretsFor(object)));
    this.api.patch(object, { ...echoed, metadata: { finalizers: ['provider'] } });
  }

  #secretsFor(object: Body): Body[] {
    const candidates =
      object.kind === 'Object'
        ? this.api.ofKind('Object')
        : secretsOf(object).flatMap((name) => this.api.named(name));
    return candidates.filter((it) => manifestIn(it).kind === 'Secret');
  }
}

/** Whether a machine with this user data comes up. */
export const boots = (content: string) => !content.includes(NEVER_READY) && !content.includes(BOOT_ERROR);

/** How long an InstanceV2 with this user data runs before it goes to the error state. */
function lifetimeOf(content: string): number {
  if (content.includes(BOOT_ERROR)) return 0;
  return content.includes(FAILS_LATER) ? FAILS_AFTER_MS : Infinity;
}

/** Without the time of day, which would make a seed's replay differ. */
function statusOf(object: Body, ready: boolean): Body {
  const timeless = (key: string, value: unknown) => (key === 'lastTransitionTime' ? undefined : value);
  return JSON.parse(JSON.stringify(machineStatus(object, ready), timeless));
}
