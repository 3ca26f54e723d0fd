import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import {
  hostileBytes,
  hostileFileName,
  hostileJson,
  hostileValue,
  joined,
  SYNTAX,
} from '../content/arbitraries.js';
import { CANARY } from '../content/mistakes.js';
import {
  config,
  fileOf,
  ignitionOf,
  listOrMap,
  recipeOf,
  script,
  textOf,
  trusted,
} from '../content/recipes.js';
import { ESCAPING_VALUES, QUOTED, scriptsThatRunValue, wholeScript } from '../content/shell-scripts.js';
import { prepareSafely } from './prepare-safely.js';

const shellText = joined(
  fc.constantFrom(...SYNTAX, '$((', '$(', '<<E', '\nE\n', 'case ', CANARY, QUOTED),
  20,
);

export const formProperties = {
  'a list or map reads back the same from YAML and JSON': fc.property(hostileJson, (json) => {
    const values = { a: listOrMap(json) };
    const fromYaml = parse(textOf(config('v: ((values.a))', 'after: 1'), { values }), { merge: false });
    // Under Jest, a library's objects and a clone have one prototype, and a literal has another.
    assert.deepEqual(fromYaml, structuredClone({ v: json, after: 1 }));
    assert.deepEqual(JSON.parse(textOf(ignitionOf({ v: '((values.a))' }), { values })).v, json);
  }),

  'a file keeps its name and bytes': fc.property(hostileFileName, hostileBytes, (a, bytes) => {
    const file = { ...fileOf('/d/((values.a))', bytes), template: false };
    const [entry] = JSON.parse(textOf([ignitionOf({}), file], { values: { a: trusted(a) } })).storage.files;
    assert.deepEqual(
      [entry.path, Buffer.from(entry.contents.source.split(',')[1], 'base64')],
      [`/d/${a}`, bytes],
    );
  }),

  'any value in a path or owner is refused, or stays in its directory and group': fc.property(
    hostileValue,
    (value) => {
      const file = fileOf('/d/((values.a))', 'a', { owner: 'u((values.b)):g' });
      const [inPath, inOwner] = [
        { a: value, b: '' },
        { a: CANARY, b: value },
      ].map((values) => {
        const content = prepareSafely(recipeOf([ignitionOf({}), file], { values }));
        return content && JSON.parse(content.payloads.userData!.bytes.toString()).storage.files[0];
      });
      if (inPath) assert.match(inPath.path, /^\/d\/(?!\.\.?$)[^/]+$/);
      if (inOwner) assert.deepEqual(inOwner.group, { name: 'g' });
    },
  ),

  'any shell text is refused or filled in, and is never quoted in a message': fc.property(
    shellText,
    hostileValue,
    (text, a) => {
      prepareSafely(recipeOf(script(text), { values: { a: CANARY + a } }));
      prepareSafely(
        recipeOf(config(`runcmd: ${JSON.stringify(text.split('\n'))}`), { values: { a: CANARY + a } }),
      );
    },
  ),
};

/** These start shells, so they are not in the quick tests. */
export const shellProperties = {
  'no shell runs a value that was accepted in a script': fc.property(wholeScript, ({ parts, word }) => {
    const lines = parts.flatMap((part) => parse(part).runcmd).map((entry) => [entry].flat().join(' '));
    const scripts = ESCAPING_VALUES.flatMap((a) => {
      const content = prepareSafely(recipeOf(script(...lines), { values: { a, word } }));
      return content ? [content.payloads.userData!.bytes.toString()] : [];
    });
    if (scripts.length === 0) return;
    for (const shell of ['/bin/dash', '/bin/bash']) assert.deepEqual(scriptsThatRunValue(shell, scripts), []);
  }),
};
