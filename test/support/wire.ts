// Requests and responses as plain objects, through the SDK's codec, which shares no code with ours.
// It drops the key __proto__ and fails on bodies 33 deep: test/server/ covers those by other means.
import {
  Capability,
  Ready,
  RunFunctionRequest,
  RunFunctionResponse,
  Severity,
  Status,
  Target,
  type Resource,
  type ResourceSelector,
  type State,
} from '@crossplane-org/function-sdk-typescript';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into bodies freely
export type Body = Record<string, any>;

export interface PlainResource {
  resource?: Body;
  ready?: boolean;
  connectionDetails?: Record<string, string>;
}

export interface PlainState {
  composite?: PlainResource;
  resources?: Record<string, PlainResource>;
}

export interface PlainRequest {
  tag?: string;
  /** Whether to advertise capabilities, as Crossplane does from 2.2. */
  capabilities?: boolean;
  input?: Body;
  context?: Body;
  observed?: PlainState;
  desired?: PlainState;
  /** Answers by requirement name. An empty list is "not found". */
  requiredResources?: Record<string, Body[]>;
  extraResources?: Record<string, Body[]>;
  credentials?: Record<string, Record<string, string | Uint8Array>>;
}

export interface PlainSelector {
  apiVersion: string;
  kind: string;
  namespace?: string;
  matchName?: string;
  matchLabels?: Record<string, string>;
}

const CAPABILITIES = [
  Capability.CAPABILITY_CAPABILITIES,
  Capability.CAPABILITY_REQUIRED_RESOURCES,
  Capability.CAPABILITY_CREDENTIALS,
  Capability.CAPABILITY_CONDITIONS,
  Capability.CAPABILITY_REQUIRED_SCHEMAS,
];
const SEVERITIES = {
  [Severity.SEVERITY_FATAL]: 'Fatal',
  [Severity.SEVERITY_WARNING]: 'Warning',
  [Severity.SEVERITY_NORMAL]: 'Normal',
};
const STATUSES = {
  [Status.STATUS_CONDITION_TRUE]: 'True',
  [Status.STATUS_CONDITION_FALSE]: 'False',
  [Status.STATUS_CONDITION_UNKNOWN]: 'Unknown',
};
const TARGETS = {
  [Target.TARGET_COMPOSITE]: 'Composite',
  [Target.TARGET_COMPOSITE_AND_CLAIM]: 'CompositeAndClaim',
};

export function encodeRequest(plain: PlainRequest): Buffer {
  const answers = (lists?: Record<string, Body[]>) =>
    mapValues(lists, (bodies) => ({ items: bodies.map((resource) => toResource({ resource })) }));
  const request = RunFunctionRequest.encode({
    meta: { tag: plain.tag ?? '', capabilities: plain.capabilities ? CAPABILITIES : [] },
    input: plain.input,
    context: plain.context,
    observed: plain.observed && toState(plain.observed),
    desired: plain.desired && toState(plain.desired),
    requiredResources: answers(plain.requiredResources),
    extraResources: answers(plain.extraResources),
    credentials: mapValues(plain.credentials, (data) => ({
      credentialData: { data: mapValues(data, (value) => Buffer.from(value)) },
    })),
    requiredSchemas: {},
  });
  return Buffer.from(request.finish());
}

export function decodeResponse(bytes: Uint8Array) {
  const { meta, desired, context, requirements, conditions, results } = RunFunctionResponse.decode(bytes);
  return {
    tag: meta?.tag,
    ttlSeconds: meta?.ttl && meta.ttl.seconds + meta.ttl.nanos / 1e9,
    context: context as Body | undefined,
    desired: {
      ...(desired?.composite && { composite: fromResource(desired.composite) }),
      resources: mapValues(desired?.resources, fromResource),
    },
    requirements: {
      resources: mapValues(requirements?.resources, fromSelector),
      extraResources: mapValues(requirements?.extraResources, fromSelector),
    },
    conditions: conditions.map((it) => ({ ...it, status: STATUSES[it.status], target: TARGETS[it.target] })),
    results: results.map((it) => ({ ...it, severity: SEVERITIES[it.severity], target: TARGETS[it.target] })),
  };
}

export type PlainResponse = ReturnType<typeof decodeResponse>;

function toState({ composite, resources }: PlainState): State {
  return { composite: composite && toResource(composite), resources: mapValues(resources, toResource) };
}

function toResource({ resource, ready, connectionDetails }: PlainResource): Resource {
  const readiness = ready ? Ready.READY_TRUE : Ready.READY_FALSE;
  return {
    resource,
    ready: ready === undefined ? Ready.READY_UNSPECIFIED : readiness,
    connectionDetails: mapValues(connectionDetails, (text) => Buffer.from(text)),
  };
}

/** Leaves out what is unset, so that a resource that passed through equals the one that was sent. */
function fromResource({ resource, ready, connectionDetails }: Resource): PlainResource {
  return {
    ...(resource && { resource }),
    ...(ready !== Ready.READY_UNSPECIFIED && { ready: ready === Ready.READY_TRUE }),
    ...(Object.keys(connectionDetails).length > 0 && {
      connectionDetails: mapValues(connectionDetails, (bytes) => Buffer.from(bytes).toString()),
    }),
  };
}

function fromSelector({
  apiVersion,
  kind,
  namespace,
  matchName,
  matchLabels,
}: ResourceSelector): PlainSelector {
  return {
    apiVersion,
    kind,
    ...(namespace !== undefined && { namespace }),
    ...(matchName !== undefined && { matchName }),
    ...(matchLabels && { matchLabels: matchLabels.labels }),
  };
}

function mapValues<A, B>(record: Record<string, A> | undefined, map: (value: A) => B): Record<string, B> {
  return Object.fromEntries(Object.entries(record ?? {}).map(([key, value]) => [key, map(value)]));
}
