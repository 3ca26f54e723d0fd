const WireType = { varint: 0, fixed64: 1, delimited: 2 } as const;

const varint = (field: number) => (field << 3) | WireType.varint;
const fixed64 = (field: number) => (field << 3) | WireType.fixed64;
const delimited = (field: number) => (field << 3) | WireType.delimited;

export const fieldNumberOf = (tag: number) => tag >>> 3;

/** The tags of the fields that are read or written by hand. A test checks them against proto/. */
export const TAGS = {
  RunFunctionRequest: {
    meta: delimited(1),
    observed: delimited(2),
    desired: delimited(3),
    input: delimited(4),
    context: delimited(5),
    extraResources: delimited(6),
    credentials: delimited(7),
    requiredResources: delimited(8),
  },
  RunFunctionResponse: { desired: delimited(2), context: delimited(4) },
  State: { composite: delimited(1), resources: delimited(2) },
  Resource: { resource: delimited(1), connectionDetails: delimited(2), ready: varint(3) },
  Resources: { items: delimited(1) },
  HealthCheckRequest: { service: delimited(1) },
  HealthCheckResponse: { status: varint(1) },
  Struct: { fields: delimited(1) },
  ListValue: { values: delimited(1) },
  Value: {
    nullValue: varint(1),
    numberValue: fixed64(2),
    stringValue: delimited(3),
    boolValue: varint(4),
    structValue: delimited(5),
    listValue: delimited(6),
  },
} as const;

/** A map is a repeated message of these two fields. */
export const ENTRY = { key: delimited(1), value: delimited(2) } as const;
