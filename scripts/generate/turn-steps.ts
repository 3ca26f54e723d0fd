import { entrySchema } from '../../src/input/entry.js';
import type { Act } from '../../src/kinds/index.js';
import { TURN_STATES } from '../../src/rollout/turn/states.js';
import { type METHODS, stepsOfTurn } from '../../src/rollout/turn/methods.js';
import { code, markdownTable, withGenerated } from './markdown.js';

const hook = { manifest: { apiVersion: 'batch/v1', kind: 'Job' } };
/** With these settings, a turn skips no step. */
const EVERY_STEP = { hooks: { drain: hook, verify: hook }, replaceWith: ['attachment'] };

/** How users come by each method. */
const USES: Record<keyof typeof METHODS, { title: string; act: Act; settings: object }> = {
  Replace: { title: '`Replace`', act: 'Delete', settings: { onChange: 'Replace' } },
  CreateFirst: {
    title: '`CreateFirst`',
    act: 'Delete',
    settings: { onChange: 'Replace', strategy: 'CreateFirst' },
  },
  Rewrite: {
    title: '`Update`, and `Reinstall` on Equinix',
    act: 'Write',
    settings: { onChange: 'Reinstall', replaceWith: undefined },
  },
  Reprovision: {
    title: '`Reinstall` on Metal3',
    act: 'Reprovision',
    settings: { onChange: 'Reinstall', replaceWith: undefined },
  },
};

/** The rollouts page, with its tables of methods and steps brought up to date. */
export function withTurnSteps(page: string): string {
  const methods = Object.values(USES).map(({ title, act, settings }) => [
    title,
    stepsOfTurn(entrySchema.parse({ ...EVERY_STEP, ...settings }), act).join(', '),
  ]);
  const states = Object.entries(TURN_STATES).map(([name, meaning]) => [code(name), meaning]);
  const tables = [markdownTable(['Method', 'Steps'], methods), markdownTable(['Step', 'Meaning'], states)];
  return withGenerated(page, 'src/rollout', tables.join('\n'));
}
