import { merge, serialOf } from '../fake-cluster/api-server.js';
import { attachmentTo } from '../fake-cluster/attachments.js';
import { ownerOf, resourceName } from '../fake-cluster/crossplane.js';
import { isRecreation, isTicket, markOf, stepOf, World } from '../fake-cluster/world.js';
import { reportsReady } from '../real/support/machine-status.js';
import { inObject, kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

export const CANARY = 'canary';

const FAILS_IN_GUEST = `${CANARY}-X`;

/** A lone capital letter stands for a content. `X` passes every check, and fails in the guest. */
export const spelled = (text: string) =>
  /^[A-Z]$/.test(text) ? `#cloud-config\nhostname: ${CANARY}-${text}\n` : text;

/** Spells out the contents in a scenario's fields. */
export const withContents = (fields: Body) =>
  fields &&
  JSON.parse(JSON.stringify(fields), (_, value) => (typeof value === 'string' ? spelled(value) : value));

const SCOPES = {
  Namespaced: {},
  Cluster: { metadata: { namespace: null } },
  Claimed: {
    metadata: { namespace: null },
    spec: { claimRef: { apiVersion: 'example.org/v1', kind: 'Server', namespace: 'team-a', name: 'web' } },
  },
};

/** One scenario's world, with its one XR. */
export class Stage {
  readonly world: World;
  machines: Record<string, Body>;
  /** How many objects each composition resource name has had. */
  readonly created = new Map<string, number>();
  /** Every write during the current step. `after` is undefined once the object is gone. */
  readonly writes: { before?: Body; after?: Body }[] = [];
  /** Crossplane answers no requirement that has this text in its name. */
  unanswered: string | null = null;
  readonly #scope: string;
  #xr: Body;

  constructor({
    crossplane = '2.4',
    scope = 'Namespaced',
    xr = { spec: { userdataSecretRef: { name: 'boot' } } },
    machines = { server: { is: 'InstanceV2' } },
    bootSeconds = 0,
    input,
    credentials,
    xrs,
    ...unknown
  }: Body) {
    if (Object.keys(unknown).length > 0) throw new Error(`Unknown: ${Object.keys(unknown)}`);
    this.machines = machines;
    const compose = ({ spec }: Body, observed: Record<string, Body>) =>
      Object.fromEntries(
        Object.entries({ ...this.machines, ...spec.moreMachines })
          .filter(([, it]) => isWanted(it, observed))
          .map(([name, it]) => [name, this.resourceOf(it, observed)]),
      );
    this.#scope = scope;
    this.world = new World({ compose, input, credentials }, { version: crossplane });
    const { call } = this.world;
    this.world.call = (request, now) => {
      const answers = Object.entries(request.requiredResources).filter(
        ([name]) => !name.includes(this.unanswered),
      );
      return call({ ...request, requiredResources: Object.fromEntries(answers) }, now);
    };
    for (const controller of this.world.controllers) controller.delay = () => bootSeconds * 1000;
    this.world.api.watchers.push((before, after) => {
      this.writes.push({ before, after });
      if (!before) this.created.set(resourceName(after), (this.created.get(resourceName(after)) ?? 0) + 1);
    });
    this.world.jobs.outcome = (job) => this.verdictOn(job);
    const { metadata, spec } = SCOPES[scope];
    const fields = { ...xr, metadata: { ...metadata, ...xr.metadata }, spec: { ...spec, ...xr.spec } };
    for (const name of xrs ?? []) this.addComposite(name, fields);
    this.#xr = xrs ? this.composite(xrs[0]) : this.world.addComposite(fields);
  }

  /** `dev-1` is in the namespace `dev`. */
  addComposite(name: string, fields: Body): void {
    this.world.addComposite(merge(fields, undefined, { metadata: { name, namespace: name.split('-')[0] } }));
  }

  composite(name: string): Body {
    return this.world.composites().find(({ metadata }) => metadata.name === name);
  }

  /** A verify Job fails on a guest that has booted such content. */
  verdictOn(job: Body): 'Succeed' | 'Fail' {
    const machine = this.world.api
      .ownedBy(ownerOf(job))
      .find((it) => resourceName(it) === markOf(job, 'machine'));
    const runs = machine && this.world.providers.servers.get(machine.metadata.uid)?.runs;
    return stepOf(job) === 'verify' && runs?.includes(FAILS_IN_GUEST) ? 'Fail' : 'Succeed';
  }

  get xr(): Body {
    return this.world.api.get(this.#xr);
  }

  set xr(xr: Body) {
    this.#xr = xr;
  }

  /** By composition resource name, or `ticket`, `secret`, `spare` (an unused Secret), `newest` (Secret), `kept`, `report`, `dying`, `drain` or `successor` for the XR's first. */
  find(name: string): Body | undefined {
    if (name === 'ticket')
      return this.world.composedBy(this.xr).find((it) => isTicket(it) || isRecreation(it));
    if (name === 'kept' || name === 'report') return this.world.resource(this.xr, `userdata-${name}`);
    if (name === 'drain') return this.world.hooks().find((it) => stepOf(it) === name);
    if (name === 'spare') return this.secrets().find((it) => markOf(it, 'used') === undefined);
    if (name === 'newest') return this.secrets().sort((a, b) => serialOf(b) - serialOf(a))[0];
    if (name === 'dying') return this.world.composedBy(this.xr).find((it) => it.metadata.deletionTimestamp);
    if (name === 'successor') {
      const isSuccessor = (it: Body) =>
        resourceName(it).startsWith('userdata-next-') && !it.metadata.deletionTimestamp;
      return this.world.composedBy(this.xr).find(isSuccessor);
    }
    return name === 'secret' ? this.secrets()[0] : this.world.resource(this.xr, name);
  }

  resourceOf(given: Body, observed: Record<string, Body> = {}): Body {
    return resourceOf(given, this.#scope, observed);
  }

  secrets(): Body[] {
    return this.world.api.all().filter((it) => markOf(it, 'content-hash') !== undefined);
  }
}

function isWanted({ whileObserved, whileReady }: Body, observed: Record<string, Body>): boolean {
  if (whileReady) return whileReady in observed && reportsReady(observed[whileReady]);
  return !whileObserved || whileObserved in observed;
}

function resourceOf(given: Body, scope: string, observed: Record<string, Body>): Body {
  const { is, wrapped, providerConfig, attachedTo, addressOf, withIdOf, ...rest } = given;
  const fields = merge(rest, undefined, { whileObserved: null, whileReady: null });
  if (withIdOf)
    return merge(fields, undefined, {
      spec: { forProvider: { instanceId: observed[withIdOf]?.status?.atProvider?.id } },
    });
  if (attachedTo) return attachmentTo(attachedTo);
  if (addressOf) {
    const address = observed[addressOf]?.status?.atProvider?.accessIpV4 ?? '';
    return { apiVersion: 'v1', kind: 'ConfigMap', data: { address } };
  }
  if (!is) return fields;
  const row = kindRow(is);
  const fitting = Object.entries(row.apiVersions).findLast(
    ([, it]) => (it === 'Namespaced') === (scope === 'Namespaced'),
  );
  const machine = merge(machineOf(row, fields.apiVersion ?? fitting?.[0]), undefined, fields);
  return wrapped
    ? merge(
        inObject(machine),
        undefined,
        providerConfig && { spec: { providerConfigRef: { name: providerConfig } } },
      )
    : machine;
}
