import {
  type ResourceSelector,
  RunFunctionResponse,
  Severity,
  Status,
  Target,
} from '@crossplane-org/function-sdk-typescript';
import { fatal } from '../../function/fatal.js';
import type { Response } from '../../function/protocol.js';
import { checkResponseSize } from '../../model/limits.js';
import { sortedByKey } from '../../model/order.js';
import { Problem } from '../../model/problem.js';
import type { Requirements, Selector } from '../../model/requirements.js';
import { writeDesired } from './desired.js';
import { writeBody } from './edits.js';
import type { DecodedRequest } from './request.js';
import { EMPTY, spanOf } from './span.js';
import { TAGS } from './tags.js';
import { ABSENT } from './wire-value.js';
import { Writer } from './writer.js';

const SEVERITIES = {
  Normal: Severity.SEVERITY_NORMAL,
  Warning: Severity.SEVERITY_WARNING,
  Fatal: Severity.SEVERITY_FATAL,
};

const STATUSES = {
  True: Status.STATUS_CONDITION_TRUE,
  False: Status.STATUS_CONDITION_FALSE,
  Unknown: Status.STATUS_CONDITION_UNKNOWN,
};

/** Throws a TooLarge problem past 4 MiB. */
export function encodeResponse(decoded: DecodedRequest, response: Response): Buffer {
  const { tag, context } = decoded;
  const tags = TAGS.RunFunctionResponse;
  const { contextEdits = [] } = response;
  const writer = new Writer(checkResponseSize);
  writer.copy(spanOf(encodeHead(tag, response)));
  writer.message(tags.desired, () => {
    writeDesired(writer, decoded, response);
  });
  if (contextEdits.length > 0) writeBody(writer, tags.context, context, contextEdits);
  else if (context.type !== 'absent')
    writer.message(tags.context, () => {
      writer.copy(context);
    });
  return writer.finish();
}

/** A response that stops the pipeline. The desired state and context pass through, if they fit in 4 MiB. */
export function encodeFatal(decoded: DecodedRequest, reason: string, message: string): Buffer {
  const response = fatal(reason, message);
  try {
    return encodeResponse(decoded, response);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return encodeResponse({ ...decoded, context: ABSENT, desiredState: EMPTY }, response);
  }
}

/** The fields that hold no body. */
function encodeHead(tag: string, { ttlSeconds, results, conditions, requirements }: Response): Uint8Array {
  const ttlMilliseconds = Math.round(ttlSeconds * 1000);
  return RunFunctionResponse.encode({
    meta: {
      tag,
      ttl: { seconds: Math.floor(ttlMilliseconds / 1000), nanos: (ttlMilliseconds % 1000) * 1e6 },
    },
    results: results.map(({ severity, reason, message }) => ({
      severity: SEVERITIES[severity],
      reason,
      message,
      target: severity === 'Fatal' ? Target.TARGET_COMPOSITE : Target.TARGET_COMPOSITE_AND_CLAIM,
    })),
    conditions: conditions.map(({ type, status, reason, message }) => ({
      type,
      status: STATUSES[status],
      reason,
      message,
      target: Target.TARGET_COMPOSITE_AND_CLAIM,
    })),
    desired: undefined,
    requirements: requirementsOf(requirements),
  }).finish();
}

/** Crossplane calls again if these differ from the last call's, even only as empty against absent. */
function requirementsOf({ resources, extraResources }: Requirements): RunFunctionResponse['requirements'] {
  if (resources.size + extraResources.size === 0) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 1.20 answers only extraResources
  return { resources: selectorsOf(resources), extraResources: selectorsOf(extraResources), schemas: {} };
}

function selectorsOf(selectors: ReadonlyMap<string, Selector>): Record<string, ResourceSelector> {
  return Object.fromEntries([...selectors].map(([name, selector]) => [name, selectorOf(selector)]));
}

function selectorOf({ apiVersion, kind, namespace, match }: Selector): ResourceSelector {
  const by = 'name' in match ? { matchName: match.name } : { matchLabels: { labels: sorted(match.labels) } };
  return { apiVersion, kind, namespace, ...by };
}

/** Labels come from a Struct, whose order changes from call to call. */
function sorted(labels: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(sortedByKey(Object.entries(labels)));
}
