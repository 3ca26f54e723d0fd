import { beforeAll } from '@jest/globals';
import { withCommands } from './commands.js';
import { attempt, run } from './processes.js';
import { sharedCluster } from './shared.js';

/** Gives a test file ways to run the kubectl plugin, and the commands that it prints, through the real kubectl. */
export function pluginOnSharedCluster() {
  let env: Record<string, string>;
  beforeAll(async () => {
    env = withCommands((await sharedCluster(2)).env);
  });
  return {
    environment: () => env,
    plugin: (args: string, stdin?: string) =>
      attempt('kubectl', ['userdata', ...args.split(' ')], { env, stdin }),
    shell: (commands: string) => run('bash', ['-euc', commands], { env }),
  };
}
