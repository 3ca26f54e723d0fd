// These are the real libraries, loaded once for each worker. Jest would load and compile them again for each test file.
import { jest } from '@jest/globals';

const LIBRARIES = [
  '@crossplane-org/function-sdk-typescript',
  '@grpc/grpc-js',
  'google-protobuf',
  'yaml',
  'zod',
];

for (const name of LIBRARIES) jest.unstable_mockModule(name, () => globalThis.importOutsideJest(name));
