import type { Composite } from '../../model/composite.js';
import { globMatcher } from '../../model/glob.js';
import { onceFor } from '../../model/once.js';
import { digest, REBUILD_ANNOTATION } from '../../model/names.js';
import { annotationOf } from '../../model/object.js';

/** The items of a `rebuild` annotation, such as `worker-2=kernel,server-*=2026-12-26`. Others are skipped. */
export function parseRebuild(annotation: string): { pattern: string; text: string }[] {
  return annotation.split(',').flatMap((item) => {
    const [name = '', ...rest] = item.split('=');
    const [pattern, text] = [name.trim(), rest.join('=').trim()];
    return pattern && text ? [{ pattern, text }] : [];
  });
}

// A tenant writes the annotation, and each machine stores its requests, so both are limited.
const MAX_ANNOTATION_LENGTH = 8192;
const MAX_REQUESTS = 8;

const itemsOn = onceFor(({ body }: Composite) => {
  const annotation = annotationOf(body, REBUILD_ANNOTATION) ?? '';
  const items = annotation.length > MAX_ANNOTATION_LENGTH ? [] : parseRebuild(annotation);
  return { annotation, items: items.map(({ pattern, text }) => ({ matches: globMatcher(pattern), text })) };
});

/**
 * Digests of the texts that match a machine. It is due while one of them is not among those that it was built
 * with. So removing an item rebuilds nothing, and widening a pattern rebuilds only the newly matched machines.
 */
export function rebuildRequests(machine: string, composite: Composite): string[] {
  const { items } = itemsOn(composite);
  const texts = new Set(items.filter(({ matches }) => matches(machine)).map(({ text }) => text));
  return [...texts]
    .slice(0, MAX_REQUESTS)
    .map((text) => digest(text))
    .sort();
}

/** What is wrong with the annotation, if a person would expect it to do something that it does not. */
export function rebuildProblem(composite: Composite): string | undefined {
  const { annotation, items } = itemsOn(composite);
  if (annotation.length > MAX_ANNOTATION_LENGTH)
    return `The rebuild annotation is ignored, because it is longer than ${MAX_ANNOTATION_LENGTH} characters. Remove the items that have been carried out.`;
  if (items.length < annotation.split(',').filter((item) => item.trim()).length)
    return 'An item of the rebuild annotation is ignored. Write each one as NAME=TEXT, such as worker-2=kernel.';
  return undefined;
}
