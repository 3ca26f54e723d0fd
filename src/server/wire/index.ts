import type { Data, Value } from '../../model/value.js';
import { valueOf as wireValueOf } from './data.js';

export { applyEdits } from './edits.js';
export { MalformedRequest } from './reader.js';
export { decodeRequest, type DecodedRequest } from './request.js';
export { encodeFatal, encodeResponse } from './response.js';

/** Encodes data and views the result. */
export const valueOf: (data: Data | undefined) => Value = wireValueOf;
