// Ported C says `p[i]`, which JavaScript would take for a property in silence.

/** Calls `onUse` whenever an instance is indexed with a number. Only a property that it lacks gets as far as the proxy. */
export function watchSubscripts(prototype: object, onUse: (index: string, isStore: boolean) => void): void {
  const check = (key: string | symbol, isStore: boolean): void => {
    if (typeof key === 'string' && !Number.isNaN(Number(key))) onUse(key, isStore);
  };
  const guard: ProxyHandler<object> = {
    get: (target, key, receiver) => (check(key, false), Reflect.get(target, key, receiver)),
    set: (target, key, value, receiver) => (check(key, true), Reflect.set(target, key, value, receiver)),
  };
  Object.setPrototypeOf(prototype, new Proxy({}, guard));
}

export function refuseSubscripts(prototype: object): void {
  watchSubscripts(prototype, (index) => {
    throw new TypeError(
      `A pointer cannot be indexed with [${index}]. Write p.get(i) for p[i], and p.set(i, v) to store.`,
    );
  });
}
