import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import type { FunctionProcess } from './functions.js';
import { type Manifest, resourceName } from './manifests.js';
import { run } from './processes.js';
import { type Major, program } from './programs.js';
import { scratchFolder } from './sandbox.js';

/** The path of a YAML file, or what to write in one. */
type Documents = string | Manifest | Manifest[];

export interface RenderOptions {
  xr: Documents;
  composition: Documents;
  /** Running functions, or the path of a file that says where they run. */
  functions: FunctionProcess[] | string;
  /** What functions may ask for. */
  required?: Documents;
  observed?: Documents;
  credentials?: Documents;
}

export function asFile(documents: Documents) {
  if (typeof documents === 'string') return documents;
  const path = join(scratchFolder('render'), 'documents.yaml');
  // Kubernetes reads YAML 1.1, in which more words need quotes.
  const texts = [documents].flat().map((document) => stringify(document, { version: '1.1' }));
  writeFileSync(path, texts.join('---\n'));
  return path;
}

/** A Function that `render` calls where it runs, and does not start in Docker. */
export const developmentFunction = ({ name, address }: FunctionProcess) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind: 'Function',
  metadata: {
    name,
    annotations: {
      'render.crossplane.io/runtime': 'Development',
      'render.crossplane.io/runtime-development-target': address,
    },
  },
  spec: { package: `example.org/${name}:v0.0.0` },
});

/** Runs `crossplane render` with a user's arguments. A fatal result rejects, with the CLI's message. */
export async function renderCommand(major: Major, args: string[], cwd?: string) {
  // Without it, the 2.x CLI runs Crossplane in Docker.
  const engine = major === 2 ? ['--crossplane-binary', program('crossplane-2')] : [];
  const output = await run(program(`crossplane-cli-${major}`), ['render', ...args, ...engine], { cwd });

  const [xr, ...rest] = parseAllDocuments(output).map((document): Manifest => document.toJS());
  const isResult = (document: Manifest) => document.apiVersion.startsWith('render.crossplane.io/');
  const resources: Record<string, Manifest> = Object.fromEntries(
    rest.filter((document) => !isResult(document)).map((resource) => [resourceName(resource), resource]),
  );
  return { xr: xr!, resources, results: rest.filter(isResult), output };
}

/** Renders documents or files, with the functions' results. */
export function render(major: Major, options: RenderOptions) {
  const { functions, required, observed, credentials } = options;
  return renderCommand(major, [
    asFile(options.xr),
    asFile(options.composition),
    asFile(typeof functions === 'string' ? functions : functions.map(developmentFunction)),
    '--include-function-results',
    ...(required ? ['-e', asFile(required)] : []),
    ...(observed ? ['--observed-resources', asFile(observed)] : []),
    ...(credentials ? ['--function-credentials', asFile(credentials)] : []),
  ]);
}
