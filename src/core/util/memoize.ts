/** Computes once for each object, which must never change. A result lives as long as its object. */
export function memoize<Key extends object, Result extends object>(compute: (key: Key) => Result) {
  const results = new WeakMap<Key, Result>();
  return (key: Key): Result => {
    let result = results.get(key);
    if (!result) results.set(key, (result = compute(key)));
    return result;
  };
}
