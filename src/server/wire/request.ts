import {
  advertiseCapabilities,
  Credentials,
  RunFunctionRequest,
} from '@crossplane-org/function-sdk-typescript';
import type { Request } from '../../function/protocol.js';
import { MalformedRequest, readList, readMap, singular } from './reader.js';
import { bytesOf, EMPTY, spanOf, type Span } from './span.js';
import { TAGS } from './tags.js';
import { readStruct, type WireValue } from './wire-value.js';
import { Writer } from './writer.js';

/** The handler's request, and the parts of the message that the response is built from. */
export interface DecodedRequest {
  readonly request: Request;
  readonly tag: string;
  readonly context: WireValue;
  readonly desiredState: Span;
  /** The observed XR's Resource message, which also holds its connection details. */
  readonly observedComposite: Span;
}

/**
 * Locates each resource's body, without decoding any. Throws MalformedRequest. The SDK reads only what holds no body:
 * its decoder throws at 33 levels of nesting, even in a resource that the function would only pass on.
 */
export function decodeRequest(bytes: Uint8Array): DecodedRequest {
  const tags = TAGS.RunFunctionRequest;
  const message = spanOf(bytes);
  const head = decodeHead(singular(message, tags.meta) ?? EMPTY);
  const observedState = singular(message, tags.observed) ?? EMPTY;
  const observedComposite = compositeOf(observedState);
  const desiredState = singular(message, tags.desired) ?? EMPTY;
  const context = readStruct(singular(message, tags.context));
  return {
    request: {
      input: readStruct(singular(message, tags.input)),
      composite: readBody(observedComposite),
      observed: readMap(observedState, TAGS.State.resources, readBody),
      desired: readMap(desiredState, TAGS.State.resources, readBody),
      context,
      passThroughBytes: desiredState.end - desiredState.start + context.size(),
      answers: {
        required: readMap(message, tags.requiredResources, readAnswer),
        extra: readMap(message, tags.extraResources, readAnswer),
      },
      credentials: readMap(message, tags.credentials, readCredentials),
      advertisesCapabilities: advertiseCapabilities(head),
    },
    tag: head.meta?.tag ?? '',
    context,
    desiredState,
    observedComposite,
  };
}

/** The observed XR alone. Throws MalformedRequest. */
export function decodeComposite(bytes: Uint8Array): WireValue {
  return readBody(compositeOf(singular(spanOf(bytes), TAGS.RunFunctionRequest.observed) ?? EMPTY));
}

function compositeOf(state: Span): Span {
  return singular(state, TAGS.State.composite) ?? EMPTY;
}

/** The SDK exports no codec for RequestMeta, so this wraps it in an otherwise empty request. */
function decodeHead(meta: Span): RunFunctionRequest {
  const writer = new Writer();
  writer.message(TAGS.RunFunctionRequest.meta, () => {
    writer.copy(meta);
  });
  return decodeWithSdk(RunFunctionRequest, writer.finish(), 'its meta');
}

function decodeWithSdk<T>(codec: { decode(bytes: Uint8Array): T }, bytes: Uint8Array, what: string): T {
  try {
    return codec.decode(bytes);
  } catch {
    throw new MalformedRequest(`${what} cannot be read`);
  }
}

export function readBody(resource: Span): WireValue {
  return readStruct(singular(resource, TAGS.Resource.resource));
}

/** A key whose value is empty or left out means "not found". Protobuf does not tell those two apart. */
function readAnswer(resources: Span): WireValue[] {
  return readList(resources, TAGS.Resources.items, readBody);
}

/** Copies the bytes, so that keeping a credential does not keep the whole request in memory. */
function readCredentials(credentials: Span): Map<string, Uint8Array> {
  const { credentialData } = decodeWithSdk(Credentials, bytesOf(credentials), 'a credential');
  return new Map(Object.entries(credentialData?.data ?? {}).map(([key, bytes]) => [key, Buffer.from(bytes)]));
}
