// With no record of an earlier run, Jest starts the largest files first. These are short, and run the longest.
import Sequencer from '@jest/test-sequencer';

const LONGEST = /(scenarios\/scenarios|upgrade\/turns|simulation\/simulation|fuzz\/seeded)\.test\.ts$/;

export default class extends Sequencer {
  async sort(tests) {
    const rank = ({ path }) => (LONGEST.test(path) ? 0 : 1);
    return (await super.sort(tests)).toSorted((a, b) => rank(a) - rank(b));
  }
}
