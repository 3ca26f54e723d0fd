const WARM_UP_MS = 1500;
const MEASURE_MS_PER_WAY = 1500;
/** Each way runs this many times before the next one's turn. */
const BURST = 5;

export async function elapsed(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

export async function repeat(run: () => Promise<unknown>, milliseconds: number): Promise<void> {
  for (const end = performance.now() + milliseconds; performance.now() < end;) await run();
}

/** The median time of each way in milliseconds. They take turns, so that all meet the same noise. */
export async function medians(ways: (() => Promise<unknown>)[]): Promise<number[]> {
  for (const way of ways) await repeat(way, WARM_UP_MS);
  const times = ways.map((): number[] => []);
  for (const end = performance.now() + MEASURE_MS_PER_WAY * ways.length; performance.now() < end;) {
    for (const [index, way] of ways.entries()) {
      for (let run = 0; run < BURST; run++) times[index].push(await elapsed(way));
    }
  }
  return times.map(median);
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const figure = (value: number) => String(Number(value.toPrecision(value < 10 ? 2 : 3)));

type Row = (string | number)[];

/** Prints a table's head, and gives a function that prints a row. */
export function tableWriter(title: string, head: string[]): (row: Row) => void {
  const writeRow = (cells: Row) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
  console.log(`\n${title}\n`);
  writeRow(head);
  writeRow(head.map(() => '---'));
  return writeRow;
}

export function printTable(title: string, head: string[], rows: Row[]): void {
  rows.forEach(tableWriter(title, head));
}

/** Reports a missed target, and goes on. */
export function target(isMet: boolean, what: string): void {
  if (isMet) return;
  console.log(`Missed: ${what}`);
  process.exitCode = 1;
}
