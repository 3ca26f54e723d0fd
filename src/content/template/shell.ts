/** The last two become ";" and a backtick wherever text is normalised, as it is in Terraform. */
const METACHARACTER = /[\s\p{Cc}|&;<>()$`\\"'*?[\]#~{}!\u037e\u1fef]/u;
/** cmd and PowerShell also act on these. */
const FOREIGN_METACHARACTER = /[%^\u2018-\u201e]/;

/** `sh` is a POSIX shell. `other` is any other interpreter, whose quoting rules are not known. */
export type Dialect = 'sh' | 'other';

export function dialectOf(script: string): Dialect {
  const shebang = /^#!.*/m.exec(script.slice(0, 512))?.[0] ?? '#!/bin/sh';
  return /[/ ](ba|da|a|k|mk|z)?sh(\s|$)/.test(shebang) ? 'sh' : 'other';
}

/** Whether the text has no metacharacter, and so is safe anywhere in a script, with or without quotes. */
export function isInert(text: string, dialect: Dialect): boolean {
  return !METACHARACTER.test(text) && (dialect === 'sh' || !FOREIGN_METACHARACTER.test(text));
}

export function shellQuoted(text: string): string {
  return `'${text.split("'").join("'\\''")}'`;
}
