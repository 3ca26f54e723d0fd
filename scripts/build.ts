// Bundles the program into dist/, beside the licences of the libraries in it.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { licencesOf } from './build/licences.js';

const MAIN = 'dist/main.js';

/** The SDK has one entry point, and does not say that the modules behind it may be left out. */
const shakeSdk: Plugin = {
  name: 'shake-sdk',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, async ({ path, importer, resolveDir, kind }) => {
      if (!importer.includes('function-sdk-typescript')) return undefined;
      return { ...(await bundler.resolve(path, { resolveDir, kind })), sideEffects: false };
    });
  },
};

/** Whoever reads the file meanwhile gets the old one or the new one, whole. */
function replaceFile(path: string, content: string | Uint8Array, mode: number): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, content, { mode });
  renameSync(draft, path);
}

// Not minified, so that stack frames keep their names.
const { outputFiles, metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outfile: MAIN,
  write: false,
  metafile: true,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  plugins: [shakeSdk],
  // grpc-js loads it only to serve channelz and ORCA, which are off.
  external: ['@grpc/proto-loader'],
  // The bundled CommonJS libraries require Node's own modules.
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});

const bundled = Object.entries(metafile.outputs[MAIN]?.inputs ?? {})
  .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
  .map(([path]) => path);

mkdirSync('dist', { recursive: true });
replaceFile('dist/LICENSES.txt', licencesOf(bundled), 0o644);
for (const { path, contents } of outputFiles) replaceFile(path, contents, 0o755);
