// Seeded slips in Ignition configs.
type Place = [parent: object, key: string];
type Below = (count: number) => number;

const VALUES = [
  null,
  '',
  'a',
  'a/b',
  '/a/',
  '/a/../b',
  0,
  -1,
  1.5,
  755,
  5000,
  true,
  false,
  [],
  {},
  ['a'],
  [{}],
];
const TYPED = [' ', '/', '\n', '%', ':', '[', ']', '=', '\\', '#', 'x', 'x'.repeat(40)];

/** Every object or list with each of its keys. */
function placesIn(parent): Place[] {
  if (typeof parent !== 'object' || parent === null) return [];
  return Object.keys(parent).flatMap((key): Place[] => [[parent, key], ...placesIn(parent[key])]);
}

/** Changes the config in place: a value is lost, doubled, mistyped or swapped, or a key is misspelt or misplaced. */
export function addSlip(config: object, below: Below): void {
  const pick = <T>(choices: T[]) => choices[below(choices.length)];
  const places = placesIn(config);
  const [parent, key] = pick(places);
  const value = parent[key];
  const remove = () => (Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key]);
  const alike = places.filter(([other, name]) => name === key && typeof other[name] === typeof value);
  const mistype = () => {
    if (typeof value !== 'string') return (parent[key] = typeof value === 'number' ? below(200) : !value);
    const at = below(value.length + 1);
    return (parent[key] = value.slice(0, at) + pick(['', ...TYPED]) + value.slice(at + below(2)));
  };
  const copyOf = ([other, name]: Place) => structuredClone(other[name]);
  pick([
    remove,
    mistype,
    mistype,
    () => (parent[key] = structuredClone(pick(VALUES))),
    () => (parent[key] = copyOf(pick(alike))),
    () => (parent[key] = copyOf(pick(places))),
    () =>
      Array.isArray(parent)
        ? parent.push(structuredClone(value))
        : remove() && (parent[pick([`${key}s`, key.toUpperCase()])] = value),
    () => (pick(places.filter(([other]) => !Array.isArray(other)))[0][key] = structuredClone(value)),
  ])();
}
