/** A safety rule was broken. */
export class Violation extends Error {}

export function demand(holds: boolean, otherwise: string): void {
  if (!holds) throw new Violation(otherwise);
}
