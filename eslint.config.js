import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

// A request flows through the folders in this order, and each may import only those before it.
const core = ['model', 'input', 'kinds', 'content', 'sources', 'rollout', 'function'];
const layers = [...core, 'server', 'cli'];

const impure = {
  regex:
    '^(node:(?!crypto$|zlib$|buffer$)|@grpc/|@bufbuild/|@crossplane-org/|google-protobuf|pino$|prom-client$|commander$)',
  message: 'The core has no I/O and no protobuf.',
};
const clock = [
  "MemberExpression[object.name='Date'][property.name='now']",
  "NewExpression[callee.name='Date'][arguments.length=0]",
  "MemberExpression[object.name='Math'][property.name='random']",
].map((selector) => ({ selector, message: 'A response follows from the request and the time passed in.' }));

const layering = layers.slice(0, -1).map((layer, index) => {
  const later = {
    regex: `^(\\.\\./)+(${layers.slice(index + 1).join('|')})/`,
    message: `${layer}/ may import only the folders before it.`,
  };
  const rules = core.includes(layer)
    ? {
        'no-restricted-imports': ['error', { patterns: [later, impure] }],
        'no-restricted-syntax': ['error', ...clock],
        'no-restricted-globals': ['error', 'process', 'console', 'performance', 'fetch', 'setTimeout'],
      }
    : { 'no-restricted-imports': ['error', { patterns: [later] }] };
  return { files: [`src/${layer}/**`], rules };
});

// Types count too: files that name each other's types cannot be understood one at a time.
export const noImportCycles = {
  files: ['src/**/*.ts'],
  plugins: { 'import-x': importX },
  settings: {
    'import-x/extensions': ['.ts'],
    'import-x/resolver-next': [createNodeResolver({ extensionAlias: { '.js': ['.ts', '.js'] } })],
  },
  rules: { 'import-x/no-cycle': ['error', { includeTypes: true, ignoreExternal: true }] },
};

// What the user is told follows from what is decided, and never the other way round.
const reportsAreNotReadBack = {
  files: ['src/rollout/{change,fleet,kept,secrets,store,turn}/**', 'src/rollout/{pinning,scheduler}.ts'],
  rules: {
    'import-x/no-restricted-paths': [
      'error',
      { zones: [{ target: 'src/rollout', from: 'src/rollout/report' }] },
    ],
  },
};

export default defineConfig(
  { ignores: ['dist/', '_output/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
  {
    // A test that forgets an await passes without checking anything.
    files: ['test/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  layering,
  noImportCycles,
  reportsAreNotReadBack,
);
