import type { Input } from '../input/index.js';
import type { CredentialsReference } from '../input/reference.js';
import { namespaceName } from '../input/scalars.js';
import type { Channel } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { Memo } from '../model/memo.js';
import { Problem } from '../model/problem.js';
import type { SourceBytes } from '../model/recipe.js';
import { type Declaration, type ObjectReference, readDeclaration } from './declarations.js';
import type { Fetcher } from './fetcher.js';
import { type Address, guardKey, guardNamespace, guardSecret, readsAnywhere } from './guard.js';
import { type DataObject, dataObject, defaultKey, keyFor, providerKey, readKey } from './keys.js';
import { placeOf, type PlacedBytes } from './origin.js';
import { Missing, type NotFetched } from './read-log.js';

export type Credentials = ReadonlyMap<string, ReadonlyMap<string, Uint8Array>>;

/** A source's bytes, with the name that its part has by default. */
export interface NamedBytes extends PlacedBytes {
  readonly name: string;
}

export interface ReadOptions {
  /** Undefined for a template value. */
  readonly channel: Channel | undefined;
  /** True if only the Composition's author chose the object. Other references must pass the guard. */
  readonly trusted: boolean;
  readonly machineNamespace: string | undefined;
}

/** Turns references into bytes, for one request. */
export class SourceReader {
  readonly #read = new Memo<string, NamedBytes | NotFetched>();
  readonly #opened = new Memo<string, DataObject | NotFetched>();
  readonly #declared = new Memo<Declaration, PlacedBytes | ObjectReference>();
  readonly #credentials = new Memo<string, DataObject>();
  readonly #inline = new Map<string, Uint8Array>();

  constructor(
    private readonly input: Input,
    private readonly composite: Composite,
    private readonly credentials: Credentials,
    private readonly fetcher: Fetcher,
  ) {}

  /** Equal references return the same Uint8Array, so that it is hashed only once however many machines use it. */
  object(
    reference: ObjectReference,
    { channel, trusted, machineNamespace }: ReadOptions,
  ): NamedBytes | NotFetched {
    const namespace = reference.namespace ?? this.composite.home ?? machineNamespace;
    const identity = JSON.stringify([reference, namespace, channel, trusted]);
    return this.#read.get(identity, () => this.#readObject(reference, namespace, channel, trusted));
  }

  /** The content of a declaration, or its reference. One on the XR is parsed once for all machines. */
  declaration(declaration: Declaration): PlacedBytes | ObjectReference {
    return this.#declared.get(declaration, () => readDeclaration(declaration));
  }

  /** The bytes of text from the input. As with references, equal text returns the same Uint8Array. */
  inline(text: string): Uint8Array {
    const bytes = this.#inline.get(text) ?? Buffer.from(text);
    this.#inline.set(text, bytes);
    return bytes;
  }

  credential(reference: CredentialsReference, channel: Channel): NamedBytes {
    const object = this.#credentials.get(reference.name, () => {
      const what = `the step's credentials ${reference.name}`;
      const data = this.credentials.get(reference.name);
      if (!data)
        throw new Missing('SourceNotFound', `${what} are not given`, 'Add them to the pipeline step');
      const place = placeOf('Credentials', reference.name);
      return { what, place, keys: [...data.keys()].sort(), read: (key) => data.get(key) };
    });
    return {
      ...readKey(object, reference.key ?? defaultKey(object, channel), reference),
      name: reference.name,
    };
  }

  /** What a live machine's provider reads through a reference in its spec, if it reads anything. */
  asProvider(
    reference: ObjectReference,
    namespace: string | undefined,
  ): SourceBytes | NotFetched | undefined {
    const object = this.#open(reference, addressOf(reference, reference.namespace ?? namespace), false);
    if ('notFetched' in object) return object;
    const key = providerKey(object, reference);
    return key === undefined ? undefined : readKey(object, key, reference);
  }

  #readObject(
    reference: ObjectReference,
    namespace: string | undefined,
    channel: Channel | undefined,
    trusted: boolean,
  ): NamedBytes | NotFetched {
    const address = addressOf(reference, namespace);
    const opened = this.#open(reference, address, trusted);
    if ('notFetched' in opened) return opened;
    const isStranger = !trusted && reference.kind === 'Secret' && readsAnywhere(this.composite, this.input);
    const object = { ...opened, hidesKeys: isStranger };
    const lost = reference.referral?.alsoReads?.find((key) => object.read(key) !== undefined);
    if (lost !== undefined) {
      throw new Problem(
        'Unsupported',
        `${object.what} has the key ${lost}, which would no longer reach the machine. Move its value into the user data.`,
      );
    }
    const key = keyFor(object, reference, channel);
    const read = readKey(object, key, reference);
    if (isStranger) guardKey(address, key ?? '', read);
    return { ...read, name: reference.name };
  }

  /** Many references can name one object, each with another key. */
  #open({ name, matchLabels }: ObjectReference, address: Address, trusted: boolean): DataObject | NotFetched {
    const { kind, namespace, what } = address;
    return this.#opened.get(JSON.stringify([what, matchLabels, trusted]), () => {
      if (!trusted) guardNamespace(address, this.composite, this.input);
      const lookup = this.fetcher.lookup({ apiVersion: 'v1', kind, namespace, name }, matchLabels);
      if (lookup.status === 'Found') {
        if (!trusted && kind === 'Secret') guardSecret(lookup.object, what, this.input);
        return dataObject(lookup.object, kind, what);
      }
      if (lookup.status === 'NotFetched') {
        const why = matchLabels
          ? ''
          : ' A reference by name requires Crossplane 2.0; on 1.x, add matchLabels to it.';
        return { notFetched: `Crossplane has not fetched ${what}.${why}` };
      }
      throw new Missing(
        'SourceNotFound',
        `${what} was not found${matchLabels ? ' with those matchLabels' : ''}`,
        'Create it, or correct the reference',
      );
    });
  }
}

function addressOf({ kind, name }: ObjectReference, namespace: string | undefined): Address {
  if (namespace === undefined) {
    throw new Problem(
      'InvalidSource',
      `the reference to ${kind} ${name} needs a namespace, because neither the XR nor the machine has one.`,
    );
  }
  if (!namespaceName.safeParse(namespace).success) {
    throw new Problem(
      'InvalidSource',
      `the default namespace for ${kind} ${name} is not a valid name. Give the reference a namespace.`,
    );
  }
  return { kind, namespace, what: `${kind} ${namespace}/${name}` };
}
