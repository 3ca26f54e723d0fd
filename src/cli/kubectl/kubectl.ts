import { spawnSync } from 'node:child_process';
import { apiVersionOf, kindOf, nameOf, namespaceOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { objectsInJson } from '../documents.js';
import { UsageError } from '../usage-error.js';

export interface ConnectionFlags {
  readonly context?: string;
  readonly kubeconfig?: string;
}

/** As much of an object as kubectl needs to find it. */
export interface Address {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace: string | undefined };
}

/** Runs the user's own kubectl, so that their configuration, credentials and rights apply. */
export class Kubectl {
  constructor(private readonly flags: ConnectionFlags) {}

  run(...args: string[]): string {
    return this.#run(args, '');
  }

  /** Runs one command on objects of any kinds and namespaces, because starting kubectl is what takes the time. */
  runOn(objects: readonly Address[], ...args: string[]): string {
    if (objects.length === 0) return '';
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
    return this.#run([...args, '--filename=-'], list);
  }

  get(...args: string[]): Value[] {
    return parse(this.run('get', ...args, '--output=json'));
  }

  /** Those of the objects that exist. */
  getEach(objects: readonly Address[]): Value[] {
    return parse(this.runOn(objects, 'get', '--ignore-not-found', '--output=json'));
  }

  /** kubectl never shares our standard input, which stays free for the answer to our own question. */
  #run(args: readonly string[], input: string): string {
    const { context, kubeconfig } = this.flags;
    const connection = Object.entries({ context, kubeconfig }).flatMap(([flag, value]) =>
      value === undefined ? [] : `--${flag}=${value}`,
    );
    const { status, stdout, stderr, error, pid } = spawnSync('kubectl', [...connection, ...args], {
      input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    // A kubectl that fails before it has read its input gives an error too, but says more itself.
    if (error && !pid)
      throw new UsageError(`cannot run kubectl, which must be on the PATH: ${error.message}`);
    if (status !== 0) throw new UsageError(`kubectl ${args.slice(0, 2).join(' ')} failed: ${stderr.trim()}`);
    return stdout;
  }
}

function parse(output: string): Value[] {
  // With --ignore-not-found, kubectl prints nothing when it finds nothing.
  const objects = output.trim() === '' ? [] : objectsInJson(output);
  if (!objects) throw new UsageError('kubectl get printed something other than JSON objects.');
  return objects;
}

export function addressOf(object: Value): Address {
  const metadata = { name: nameOf(object), namespace: namespaceOf(object) };
  return { apiVersion: apiVersionOf(object), kind: kindOf(object), metadata };
}

/** `namespace` is for a reference that names none. kubectl ignores it if the kind is cluster-scoped. */
export function addressIn(reference: Value, namespace?: string): Address {
  const metadata = {
    name: reference.at(['name']).text() ?? '',
    namespace: reference.at(['namespace']).text() ?? namespace,
  };
  return { apiVersion: apiVersionOf(reference), kind: kindOf(reference), metadata };
}

export function namespaceFlag(namespace: string | undefined): string[] {
  return namespace === undefined ? [] : [`--namespace=${namespace}`];
}
