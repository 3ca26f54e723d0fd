import type { Body, PlainRequest, PlainResponse } from '../support/wire.js';
import { ApiServer, merge } from './api-server.js';
import { Attachments } from './attachments.js';
import { Cache } from './cache.js';
import { callOverWire } from './calls.js';
import { Crossplane, type Composition, type Engine, type Reconciled } from './crossplane.js';
import { Jobs } from './jobs.js';
import { isTerminating, resourceName } from './objects.js';
import { Providers } from './providers.js';

export const GROUP = 'userdata.fn.crossplane.io';
/** A Monday. */
export const START = Date.parse('2026-01-05T12:00:00Z');
const MAX_ROUNDS = 400;

export const markOf = (object: Body, name: string): string | undefined =>
  object.metadata.annotations?.[`${GROUP}/${name}`];
export const isTicket = (object: Body) => object.metadata.labels?.[`${GROUP}/budget`] !== undefined;
/** A ticket that belongs to no budget, for a machine that went outside a turn. */
export const isRecreation = (object: Body) => object.metadata.labels?.[`${GROUP}/recreation`] !== undefined;
/** `drain` or `verify` for a hook, and undefined for any other object. */
export const stepOf = (object: Body): string | undefined => object.metadata.labels?.[`${GROUP}/step`];
export const conditionOf = (xr: Body, type: string): Body | undefined =>
  xr.status?.conditions?.find((it: Body) => it.type === type);

/** A cluster with Crossplane, the providers and one Composition, on a clock that only its owner moves. */
export class World {
  readonly clock = { now: START };
  readonly api = new ApiServer(this.clock);
  readonly cache = new Cache(this.api);
  readonly providers = new Providers(this.api, this.clock);
  readonly jobs = new Jobs(this.api, this.clock);
  readonly attachments = new Attachments(this.api, this.clock);
  readonly controllers = [this.providers, this.jobs, this.attachments];
  readonly crossplane: Crossplane;
  /** Every response since `settle` was last called, first passes too. */
  responses: PlainResponse[] = [];
  /** The results that Crossplane would have reported in that time. */
  events: PlainResponse['results'] = [];
  call: (request: PlainRequest, now: number) => PlainResponse | Promise<PlainResponse> = callOverWire;

  constructor(
    public composition: Composition,
    engine: Engine = { version: '2.4' },
  ) {
    this.crossplane = new Crossplane(this.api, this.cache, engine);
  }

  /** By default `web`, in the namespace `team-a`. A null in `fields` takes a default out. */
  addComposite(fields: Body = {}): Body {
    const usual = {
      apiVersion: 'example.org/v1',
      kind: 'XServer',
      metadata: { namespace: 'team-a', name: 'web' },
      spec: { crossplane: { compositionRef: { name: 'servers' } } },
    };
    return this.api.apply(merge(usual, undefined, fields));
  }

  composites(): Body[] {
    return this.api.ofKind('XServer');
  }

  composedBy(xr: Body): Body[] {
    return this.api.ownedBy(xr.metadata.uid);
  }

  /** A composed resource that is not being deleted. */
  resource(xr: Body, name: string): Body | undefined {
    return this.composedBy(xr).find((it) => resourceName(it) === name && !isTerminating(it));
  }

  tickets(): Body[] {
    return this.api.labelled(`${GROUP}/budget`);
  }

  hooks(): Body[] {
    return this.api.labelled(`${GROUP}/step`);
  }

  /** Deletes an XR and then what it owns. With `orphan`, those objects stay and lose their owner. */
  deleteComposite(xr: Body, cascade: 'background' | 'orphan' = 'background'): void {
    this.api.delete(xr);
    for (const object of this.composedBy(xr)) {
      if (cascade === 'orphan') this.api.patch(object, { metadata: { ownerReferences: null } });
      else this.api.delete(object);
    }
  }

  /** Lets every controller but Crossplane take one step. */
  runControllers(): void {
    for (const controller of this.controllers) controller.actOnAll();
  }

  /** Creates or replaces a Secret or ConfigMap. */
  putSource(kind: string, metadata: Body, data: Record<string, string | Buffer>, fields: Body = {}): Body {
    const encode = (value: string | Buffer) =>
      kind === 'Secret' ? Buffer.from(value).toString('base64') : value;
    const entries = Object.entries(data).map(([key, value]) => [key, encode(value)]);
    return this.api.apply({ apiVersion: 'v1', kind, metadata, data: Object.fromEntries(entries), ...fields });
  }

  /** Runs the command that the XR's condition prints, if it prints one. */
  approve(xr: Body): boolean {
    const message = conditionOf(this.api.get(xr), 'UserDataCurrent')?.message ?? '';
    const [, key, tokens] = /kubectl annotate .* (\S+)=(\S+)$/.exec(message) ?? [];
    if (key) this.api.patch(xr, { metadata: { annotations: { [key]: tokens } } });
    return key !== undefined;
  }

  async reconcile(xr: Body): Promise<Reconciled | undefined> {
    const steps = this.crossplane.reconcile(xr, this.composition);
    let step = steps.next();
    while (step.done !== true) {
      const response = step.value && (await this.call(step.value, this.clock.now));
      if (response) this.responses.push(response);
      step = steps.next(response);
    }
    this.events.push(...(step.value?.response.results ?? []));
    return step.value;
  }

  /** Moves the clock on. Like Crossplane, it reconciles when a turn is to make its provider look again. */
  async pass(milliseconds: number): Promise<void> {
    const end = this.clock.now + milliseconds;
    const rechecks = this.tickets().map(({ data }) => {
      const settle = data.settleSeconds * 1000;
      return Date.parse(data.readySince) + settle - Math.min(60_000, settle / 2);
    });
    for (const time of rechecks.filter((it) => it > this.clock.now && it < end).sort()) {
      this.clock.now = time;
      await this.settle();
    }
    this.clock.now = end;
  }

  /** Lets Crossplane and the providers work, with the clock stopped, until nothing more is written. */
  async settle(): Promise<void> {
    this.responses = [];
    this.events = [];
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const { revision } = this.api;
      for (const xr of this.composites()) await this.reconcile(xr);
      this.runControllers();
      if (round > 0 && this.api.revision === revision) return;
    }
    throw new Error('Objects are written without end.');
  }
}
