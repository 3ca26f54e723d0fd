// Jest runs each test file in a new vm context. This takes away the two costs of that which the tests do not need.
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** In a context, each read of a global goes through a slow interceptor. A constant of the same name does not. */
const BUILT_INS =
  'Array, ArrayBuffer, Boolean, Buffer, Error, JSON, Map, Math, Number, Object, Promise, Reflect, RegExp, Set, String, Symbol, Uint8Array, WeakMap, parseInt';

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
    // For shared-libraries.js.
    this.global.importOutsideJest = (name) => import(name);
  }
}
