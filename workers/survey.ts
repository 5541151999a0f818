// Tells whether a notebook has left its worker as it found it. What its own variables held is gone with its run, so to
// leave something behind it has to change an object that was there before: a global, a built-in or part of the library.

// Taken before any notebook can replace them.
const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { is } = Object;

/** All that can be changed about an object, in a fixed order. No getter is called. */
function stateOf(object: object): unknown[] {
  const keys = ownKeys(object);
  const state: unknown[] = [getPrototypeOf(object), isExtensible(object)];
  for (let i = 0; i < keys.length; i++) {
    const { value, get, set, writable, enumerable, configurable } = getOwnPropertyDescriptor(object, keys[i])!;
    state.push(keys[i], value, get, set, writable, enumerable, configurable);
  }
  return state;
}

function isStill(object: object, before: readonly unknown[]): boolean {
  const now = stateOf(object);
  let same = 0;
  while (same < before.length && is(now[same], before[same])) same++;
  return same === before.length && same === now.length;
}

/** The bundler makes a module's namespace, such as `reference`, of getters alone, so its state does not hold its exports. */
const exportsOf = (object: object): unknown[] =>
  getOwnPropertyDescriptor(object, Symbol.toStringTag)?.value === 'Module' ? Object.values(object) : [];

/** Through an instance, a notebook can reach a class that nothing exports, such as Tensor. No survey would find that. */
export const canSurvey = (source: string): boolean => !/prototype|__proto__|\.constructor\b/i.test(source);

/** Notes every object that can be reached from `roots`. The function that it gives says whether all are unchanged. */
export function survey(roots: readonly object[]): () => boolean {
  const objects = new Set<object>(roots);
  const noted: { object: object; state: unknown[] }[] = [];
  for (const object of objects) {
    const state = stateOf(object);
    noted.push({ object, state });
    for (const part of [...state, ...exportsOf(object)]) if (Object(part) === part) objects.add(part as object);
  }
  return () => {
    try {
      for (let i = 0; i < noted.length; i++) if (!isStill(noted[i].object, noted[i].state)) return false;
      return true;
    } catch {
      // Only a built-in that has been broken can throw here.
      return false;
    }
  };
}
