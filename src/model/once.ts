/** Works something out when it is first asked for, which may be never. */
export function once<Result>(work: () => Result): () => Result {
  let done: { result: Result } | undefined;
  return () => (done ??= { result: work() }).result;
}

/** Works something out once for each object, such as the XR of one request, and forgets it with that object. */
export function onceFor<Key extends object, Result>(work: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, work(key));
    return results.get(key) as Result;
  };
}

/** Gives the last result again if it is asked about the same thing twice in a row. */
export function rememberLast<Key, Result>(work: (key: Key) => Result): (key: Key) => Result {
  let last: { key: Key; result: Result } | undefined;
  return (key) => {
    if (!last || last.key !== key) last = { key, result: work(key) };
    return last.result;
  };
}
