// Real shell scripts, slips in them, and what bash and dash say of each.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The distinct shell scripts in these folders of a Debian root. */
export function scriptsIn(root: string): { path: string; text: string }[] {
  const folders = ['usr/bin', 'usr/sbin', 'var/lib/dpkg/info', 'etc/init.d', 'etc/cron.daily'];
  const scripts = new Map<string, string>();
  for (const folder of folders.map((it) => join(root, it))) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (!entry.isFile() || statSync(path).size > 100_000) continue;
      const text = readFileSync(path, 'utf8');
      if (/^#! ?\/(usr\/)?bin\/(ba)?sh( -\w+)?\n/.test(text)) scripts.set(text, path);
    }
  }
  return Array.from(scripts, ([text, path]) => ({ path, text }));
}

const TOKEN =
  /\b(if|then|else|elif|fi|for|while|do|done|case|in|esac)\b|;;|&&|\|\||\$[({]|<<|[(){}[\]"'`;|&<>\\\n]/g;
const TYPED = [
  '(',
  ')',
  '{ ',
  ' }',
  '"',
  "'",
  '`',
  ';',
  ';;',
  '|',
  '&',
  '&&',
  '<',
  '>',
  '$(',
  '${',
  '\\',
  ' #',
  '\n',
  '\nfi\n',
  '\ndone\n',
  ' then ',
  ' do ',
  '$',
  ' ',
  '!',
];

/** One slip of the hand after the first line: a token or a line is lost, doubled or mistyped, or the end is cut off. */
export function withSlip(script: string, below: (count: number) => number): string {
  const body = script.indexOf('\n') + 1;
  const tokens = [...script.matchAll(TOKEN)].filter(({ index }) => index >= body);
  if (tokens.length === 0) return script;
  const { index, 0: token } = tokens[below(tokens.length)];
  const [before, after] = [script.slice(0, index), script.slice(index + token.length)];
  const typed = TYPED[below(TYPED.length)];
  const anywhere = body + below(script.length - body);
  const slips = [
    before + after,
    before + token + token + after,
    before + typed + after,
    before.replace(/.*$/, '') + after.replace(/^.*\n/, ''),
    script.slice(0, anywhere) + typed + script.slice(anywhere),
    script.slice(0, anywhere),
  ];
  return slips[below(slips.length)];
}

/** Whether the shell can parse each script. With -n it runs none of them. */
export function parses(shell: 'bash' | 'dash', scripts: string[]): boolean[] {
  const folder = mkdtempSync(join(tmpdir(), 'scripts-'));
  try {
    return scripts.map((script) => {
      writeFileSync(join(folder, 'script'), script);
      const { status, stderr, error } = spawnSync(shell, ['-n', join(folder, 'script')], {
        encoding: 'utf8',
      });
      if (error) throw new Error(`${shell} is missing. On Debian: apt-get install ${shell}`);
      // bash reports an error inside [[ ]] and stops, but with the status 0.
      return status === 0 && !/syntax error|conditional|unexpected/.test(stderr);
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
