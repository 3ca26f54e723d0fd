import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { folderMaker, runCommand } from './run.js';

const folderOf = folderMaker();

test.each([
  ['an EKS NodeConfig', 'apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {}\n'],
  ['a Butane config', 'variant: fcos\nversion: 1.5.0\nignition:\n  config:\n    merge: []\n'],
])('a named file that is %s is called that, not a manifest or network data', async (name, text) => {
  const { status, stdout } = await runCommand(['check', join(folderOf({ boot: text }), 'boot')]);
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining(`error: it is ${name}`) });
});
