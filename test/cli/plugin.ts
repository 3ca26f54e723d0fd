// The plugin's commands on the fake cluster, where a test decides when Crossplane gets round to an XR.
import { jest } from '@jest/globals';
import { approve } from '../../src/cli/kubectl/approve.js';
import { Selection } from '../../src/cli/kubectl/selection.js';
import { status } from '../../src/cli/kubectl/status.js';
import { readFleet } from '../../src/cli/status/fleet.js';
import { jsonValue } from '../../src/model/json-value.js';

const isSame = (a, b) => a.name === b.name && a.namespace === b.namespace;

export const edit = (world) =>
  world.putSource('ConfigMap', { namespace: 'platform', name: 'boot' }, { userdata: '#!/bin/sh\n' });

interface Options {
  lag?: number;
  hides?: (object) => boolean;
  meanwhile?: (read: number) => unknown;
}

/** Each read takes 10 seconds. Crossplane does nothing during the first `lag` of them. */
export function pluginOn({ world, objects }, { lag = 3, hides = () => false, meanwhile }: Options = {}) {
  jest.spyOn(Date, 'now').mockImplementation(() => world.clock.now);
  const annotate = (object, key, value) =>
    world.api.patch(object, { metadata: { annotations: { [key]: value } } });
  const composite = (name, flag) =>
    world.composites().find((it) => isSame(it.metadata, { name, namespace: flag.split('=')[1] }));
  const kubectl = {
    get: (type, name, flag) =>
      (type === 'ConfigMap' ? world.tickets() : [composite(name, flag)]).map(jsonValue),
    getEach: (addresses) =>
      objects()
        .filter(({ kind, metadata }) =>
          addresses.some((it) => it.kind === kind && isSame(it.metadata, metadata)),
        )
        .map(jsonValue),
    runOn: (addresses, _verb, _flag, pair) =>
      addresses.forEach((it) => annotate(it, ...(pair.split('=') as [string, string]))),
    run(_verb, _type, name, ...flags) {
      const { path, value } = JSON.parse(flags.at(-1).slice('--patch='.length)).at(-1);
      annotate(composite(name, flags[0]), path.split('/').at(-1).replace('~1', '/'), value);
    },
  };
  const output = { stdout: '', stderr: '' };
  const terminal = {
    print: (line) => (output.stdout += `${line}\n`),
    remark: (line) => (output.stderr += `${line}\n`),
  };
  let reads = 0;
  const selection = Object.assign(Object.create(Selection.prototype), {
    kubectl,
    terminal,
    read() {
      const seen = objects()
        .filter((it) => !hides(it))
        .map(jsonValue);
      const xrs = seen.filter((it) => it.at(['kind']).text() === 'XServer');
      return { xrs, fleet: readFleet(seen), isPartial: false };
    },
    async readAgain() {
      world.clock.now += 10_000;
      reads++;
      meanwhile?.(reads);
      if (reads > lag) await world.settle();
      return this.read();
    },
  });
  const running =
    (command, usual) =>
    async (flags = {}) => ({ status: await command(selection, { ...usual, ...flags }), ...output });
  return {
    status: running(status, { output: 'text' }),
    watch: running(status, { output: 'text', watch: true, timeout: 600_000 }),
    approve: running(approve, { yes: true }),
  };
}
