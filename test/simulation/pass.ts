import { isTerminating } from '../fake-cluster/objects.js';
import { isTicket, markOf } from '../fake-cluster/world.js';
import type { Body, PlainRequest, PlainResponse } from '../support/wire.js';
import { wantedIn, type Edition } from './content.js';
import type { Policies, Policy } from './policies.js';
import type { Setup } from './setup.js';

/** One call of the function: what it was told, and what it answered. */
export class Pass {
  readonly xr: Body;
  readonly wanted: Edition | undefined;
  readonly policy: Policy;

  constructor(
    readonly request: PlainRequest,
    readonly response: PlainResponse,
    readonly now: number,
    /** The switch and the failed tickets that Crossplane's cache has shown for all of this reconcile, by UID. */
    readonly halts: string[],
    setup: Setup,
    policies: Policies,
  ) {
    this.xr = request.observed.composite.resource;
    this.wanted = wantedIn(request, setup);
    this.policy = policies.of(request);
  }

  /** Whether the earlier steps compose this resource. */
  composes(name: string): boolean {
    return name in this.request.desired.resources;
  }

  observed(): Body[] {
    return Object.values(this.request.observed.resources).map(({ resource }) => resource);
  }

  /** The observed resources that are not being deleted. */
  live(): Body[] {
    return this.observed().filter((it) => !isTerminating(it));
  }

  liveAs(name: string): Body | undefined {
    const observed = this.request.observed.resources[name]?.resource;
    return observed && !isTerminating(observed) ? observed : undefined;
  }

  ticketOf(machine: string): Body | undefined {
    return this.live().find((it) => isTicket(it) && it.data.machine === machine);
  }

  /** The text of the rebuild request that matches a machine. People write only `NAME=TEXT` and `m*=TEXT`. */
  rebuildOf(machine: string): string | undefined {
    const [pattern, text] = markOf(this.xr, 'rebuild')?.split('=') ?? [];
    return pattern === machine || pattern === 'm*' ? text : undefined;
  }
}
