import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from './usage-error.js';

export interface File {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** What the server takes in one request. */
const MAX_FILE_MIB = 32;

/** Reads files, `-` for standard input, and the files in folders whose names pass `wanted`. */
export function readFiles(paths: readonly string[], wanted: (name: string) => boolean = () => true): File[] {
  try {
    return paths.flatMap((path) => {
      if (path === '-') return checked({ name: '<stdin>', bytes: readFileSync(0) });
      return (statSync(path).isDirectory() ? filesIn(path).filter(wanted) : [path]).map((name) => {
        refuseLarge(name, statSync(name).size);
        return { name, bytes: readFileSync(name) };
      });
    });
  } catch (error) {
    if (error instanceof Error && 'syscall' in error)
      throw new UsageError(`cannot read a file: ${error.message}`);
    throw error;
  }
}

function filesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}

function checked(file: File): File {
  refuseLarge(file.name, file.bytes.length);
  return file;
}

function refuseLarge(name: string, size: number): void {
  if (size > MAX_FILE_MIB * 2 ** 20)
    throw new UsageError(`${name} is larger than the limit of ${MAX_FILE_MIB} MiB`);
}
