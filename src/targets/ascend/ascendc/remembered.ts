/** More different masks or strides than one loop of a kernel has. */
const MOST_KEPT = 512;

/** A pure function that keeps its recent results. Callers share them, and so must not change them. */
export function remembered<K, V>(compute: (key: K) => V): (key: K) => V {
  const results = new Map<K, V>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size === MOST_KEPT) results.clear();
      results.set(key, (result = compute(key)));
    }
    return result;
  };
}
