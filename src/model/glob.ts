/** `*` stands for any text. A regular expression would backtrack on a pattern with many stars. */
export function globMatcher(pattern: string): (name: string) => boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return (name) => name === first;
  return (name) => {
    if (!name.startsWith(first)) return false;
    let position = first.length;
    for (const piece of pieces) {
      const found = name.indexOf(piece, position);
      if (found < 0) return false;
      position = found + piece.length;
    }
    return name.length - last.length >= position && name.endsWith(last);
  };
}

export const matchesGlob = (pattern: string, name: string): boolean => globMatcher(pattern)(name);
