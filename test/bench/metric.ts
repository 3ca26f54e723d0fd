import assert from 'node:assert/strict';

/** Adds up the samples of a Prometheus page whose lines begin with a pattern. */
export async function metric(url: string, pattern: RegExp) {
  const lines = (await (await fetch(url)).text()).split('\n').filter((line) => pattern.test(line));
  assert(lines.length > 0, `${url} has no ${pattern}.`);
  return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}
