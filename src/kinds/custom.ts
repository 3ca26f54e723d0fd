import type { CustomKind } from '../input/index.js';
import { canBeSet, startsWith } from '../model/field-path.js';
import { jsonValue } from '../model/json-value.js';
import type { Path, Value } from '../model/value.js';
import type { Kind, Layout, Scope } from './kind.js';
import { fixedLayout, INLINE_LIMIT, inlineField, type FixedField } from './layouts.js';
import { forProvider, readyAndSynced } from './managed-resource.js';

const DEFAULT_KEY = 'userdata';
const NOTHING = jsonValue({});

/** The kind that an entry of the input's `kinds` describes. It overrides a built-in kind only in what it states. */
export function customKind(entry: CustomKind, scope: Scope, base?: Kind): Kind {
  const { group, kind, fieldPath, encoding, maxBytes, delivery, secretKey = DEFAULT_KEY } = entry;
  const isUsualField = base?.layout(NOTHING).fields.some(({ path }) => startsWith(fieldPath, path)) ?? false;
  const { alias, carrier } = base?.otherField?.(fieldPath) ?? {};
  const own = fixedLayout([
    fieldOf(entry, scope),
    ...(alias ? [{ channel: 'userData', path: alias } as const] : []),
  ]);
  const nowhere = { ...fixedLayout([]), unsupported: 'it lacks the list item that fieldPath names' };

  function layout(machine: Value): Layout {
    const custom = canBeSet(machine, fieldPath) ? own : nowhere;
    const usual = base?.layout(machine);
    if (usual === undefined) return custom;
    if (base?.hasSeparateFields)
      return { ...custom, unrelated: [...usual.fields.map(({ path }) => path), ...(usual.unrelated ?? [])] };
    // A machine that is older than the entry has its content in the built-in kind's fields.
    return {
      ...custom,
      fields: [...custom.fields, ...usual.fields.filter(({ path }) => !startsWith(fieldPath, path))],
      unrelated: usual.unrelated,
      write: (content) => [...usual.write({ payloads: {}, secret: undefined }), ...custom.write(content)],
      hold: (observed) => [...usual.hold(observed), ...custom.hold(observed)],
    };
  }

  const { windowsAgent, windowsScriptAdvice } = base?.carriers.userData ?? {};
  const role = entry.role ?? base?.role ?? 'Machine';
  const usesSecret = delivery !== 'Inline';
  // Most providers are built with upjet, and treating another as if it were does no harm.
  const mayBeUpjet = startsWith(fieldPath, forProvider());
  return {
    ...readyAndSynced,
    pollsSlowly: mayBeUpjet,
    lacksManagementPolicies: !mayBeUpjet,
    ...base,
    title: kind,
    kind,
    groups: { [group]: scope },
    noun: role === 'Template' ? 'template' : 'machine',
    role,
    onWrite: entry.onWrite ?? base?.onWrite ?? 'Accepted',
    carriers: {
      userData: {
        ...(isUsualField && { windowsAgent, windowsScriptAdvice }),
        ...carrier,
        form: encoding === 'Base64' ? 'Base64' : 'Text',
        limit: { ...INLINE_LIMIT, bytes: maxBytes ?? INLINE_LIMIT.bytes },
        viaTerraform: mayBeUpjet || entry.terraformTemplates,
        terraformTemplate: entry.terraformTemplates,
      },
    },
    secretKeys: usesSecret ? { userData: secretKey } : undefined,
    // Nothing is known about the provider, which may read a missing Secret as empty.
    needsSecretFirst: usesSecret,
    customField: fieldPath,
    layout,
    variant: undefined,
    forContent: undefined,
  };
}

function fieldOf(
  { fieldPath, encoding, delivery, secretKey = DEFAULT_KEY }: CustomKind,
  scope: Scope,
): FixedField {
  const field = inlineField('userData', fieldPath, encoding === 'Base64' ? 'Base64OrPlain' : undefined);
  switch (delivery) {
    case 'Inline':
      return field;
    case 'SecretName':
      return {
        ...field,
        refers: { to: 'Secret', nameAt: [], keys: [secretKey] },
        takes: (_, secret) => secret?.name,
      };
    case 'SecretKeyRef':
      return {
        ...field,
        refers: { to: 'Secret', keys: [] },
        // A namespaced resource reads from its own namespace, and its CRD usually has no field for another.
        takes: (_, secret) => ({
          name: secret?.name,
          namespace: scope === 'Cluster' ? secret?.namespace : undefined,
          key: secretKey,
        }),
      };
  }
}

/** Stands in for a custom kind whose entry has been removed, so that its machines keep the content they have. */
export function forgottenKind(fieldPath: Path): Kind {
  return customKind(
    {
      group: '',
      kind: 'its kind',
      fieldPath,
      encoding: 'Plain',
      delivery: 'Inline',
      terraformTemplates: false,
    },
    'Namespaced',
  );
}
