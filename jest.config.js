const typescript = {
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2023' } }] },
};

export default {
  testTimeout: 120_000,
  // By default jest leaves one core free, which on two cores doubles the time.
  maxWorkers: '100%',
  // A busy worker can take longer than the default half second to exit, which jest would report as a leak.
  workerGracefulExitTimeout: 30_000,
  testSequencer: '<rootDir>/test/support/sequencer.js',
  projects: [
    {
      ...typescript,
      displayName: 'quick',
      testEnvironment: '<rootDir>/test/support/environment.js',
      setupFiles: ['<rootDir>/test/support/shared-libraries.js'],
      testMatch: ['<rootDir>/test/**/*.test.ts'],
      testPathIgnorePatterns: ['<rootDir>/test/real/', '<rootDir>/test/long/'],
    },
    { ...typescript, displayName: 'real', testMatch: ['<rootDir>/test/real/**/*.test.ts'] },
    { ...typescript, displayName: 'long', testMatch: ['<rootDir>/test/long/**/*.test.ts'] },
  ],
};
