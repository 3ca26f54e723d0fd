import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { inputSchema } from '../../src/input/schema.js';
import { API_GROUP } from '../../src/model/names.js';
import { crdOf } from './crd.js';
import { editorSchemaOf } from './editor-schema.js';
import { withKindsTable } from './kinds-table.js';
import { referencePageOf } from './reference-page.js';
import { jsonSchemaOf } from './schema.js';
import { withTurnSteps } from './turn-steps.js';

const NOTICE = 'Generated from src/input by `npm run generate`. Do not edit.';

/** The content of each generated file, by its path from the project's root. */
export function generatedFiles(): Record<string, string> {
  const input = jsonSchemaOf(inputSchema);
  // Quoted for YAML 1.1, which is what Kubernetes reads.
  const crd = stringify(crdOf(input), { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false });
  return {
    [`package/input/${API_GROUP}_inputs.yaml`]: `# ${NOTICE}\n${crd}`,
    // `crossplane xpkg build` reads only the YAML files under package/.
    'package/input.schema.json': `${JSON.stringify({ $comment: NOTICE, ...editorSchemaOf(input) }, null, 2)}\n`,
    'docs/reference/input.md': `<!-- ${NOTICE} -->\n\n${referencePageOf(input)}`,
    'docs/rollouts.md': withTurnSteps(readFileSync('docs/rollouts.md', 'utf8')),
    'docs/reference/kinds.md': withKindsTable(readFileSync('docs/reference/kinds.md', 'utf8')),
  };
}
