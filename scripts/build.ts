// Bundles the program into dist/, beside the licences of the libraries in it.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { licencesOf } from './build/licences.js';

/** Each bundle's name in dist/, and where it starts. */
const ENTRY_POINTS = {
  main: 'src/cli/main.ts',
  commands: 'src/cli/commands.ts',
  'kubectl-userdata': 'src/cli/kubectl/main.ts',
  // piscina starts each thread from a worker.js beside itself, which then loads task.js.
  worker: 'node_modules/piscina/dist/worker.js',
  task: 'src/server/workers/main.ts',
};

/** The SDK does not declare its modules free of side effects, so esbuild would bundle the unused ones too. */
const shakeSdk: Plugin = {
  name: 'shake-sdk',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, async ({ path, importer, resolveDir, kind }) => {
      if (!importer.includes('function-sdk-typescript')) return undefined;
      return { ...(await bundler.resolve(path, { resolveDir, kind })), sideEffects: false };
    });
  },
};

/** Only the workers parse YAML, and only the main thread logs and speaks gRPC. Each bundle drops whichever it never calls. */
const shakeLibraries: Plugin = {
  name: 'shake-libraries',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^(yaml|pino|@grpc\/grpc-js)$/ },
      async ({ path, resolveDir, kind, pluginData }) => {
        if (pluginData) return undefined;
        return {
          ...(await bundler.resolve(path, { resolveDir, kind, pluginData: true })),
          sideEffects: false,
        };
      },
    );
  },
};

/** V8 keeps a script's source in memory, at two bytes a character if even one comment has a dash outside Latin-1. */
function toAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Leaves the commands out of the server's bundle, which imports theirs when one is run. */
const commandsOnDemand: Plugin = {
  name: 'commands-on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\/commands\.js$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './commands.js', external: true } : undefined,
    );
  },
};

/** Replaces the file atomically, so that a process that starts meanwhile never reads half of it. */
function replaceFile(path: string, content: string, mode: number): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, content, { mode });
  renameSync(draft, path);
}

// Not minified, so that stack frames keep their names.
const { outputFiles, metafile } = await build({
  entryPoints: ENTRY_POINTS,
  outdir: 'dist',
  write: false,
  metafile: true,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  plugins: [shakeSdk, shakeLibraries, commandsOnDemand],
  // grpc-js loads the first only for channelz and ORCA, and piscina the second only to lower a thread's priority.
  external: ['@grpc/proto-loader', '@napi-rs/nice'],
  // jsonc-parser's default entry point requires its own files in a way that a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // The bundled CommonJS libraries expect `require` and `__dirname`.
  banner: {
    js: [
      '#!/usr/bin/env node',
      "import { createRequire } from 'node:module';",
      'const require = createRequire(import.meta.url);',
      "const __dirname = require('node:url').fileURLToPath(new URL('.', import.meta.url));",
    ].join('\n'),
  },
  logLevel: 'warning',
});

const bundled = Object.values(metafile.outputs)
  .flatMap(({ inputs }) => Object.entries(inputs))
  .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
  .map(([path]) => path);

mkdirSync('dist', { recursive: true });
replaceFile('dist/LICENSES.txt', licencesOf(bundled), 0o644);
for (const { path, text } of outputFiles) replaceFile(path, toAscii(text), 0o755);
