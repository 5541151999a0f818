// The sandbox keeps a notebook in. These close the gap that WebKit leaves in it, and make sure that a run which meddles
// with its worker still ends, with a reason.

/** A port that goes on working if the notebook replaces `MessagePort.prototype.postMessage`. */
export function ownPort(port: MessagePort): MessagePort {
  return Object.defineProperty(port, 'postMessage', { value: port.postMessage.bind(port) });
}

/** `close` would end the worker with no event, and `postMessage` could flood the frame until it seemed dead. */
export function guardGlobals(): void {
  for (const name of ['close', 'postMessage']) {
    const refuse = (): never => {
      throw new Error(`A notebook cannot call ${name}().`);
    };
    Object.defineProperty(globalThis, name, { value: refuse });
  }
}

/** WebKit gives even a sandboxed worker a Cache Storage of its own. A nested worker would have it afresh. */
export function removeStorage(): void {
  for (let owner = globalThis; owner; owner = Object.getPrototypeOf(owner)) {
    for (const name of ['caches', 'Worker']) Reflect.deleteProperty(owner, name);
  }
}

/** Rejects with the first error that arises outside the notebook's own flow: in a timer, or in a forgotten promise. */
export function strayErrors(): Promise<never> {
  const stray = new Promise<never>((_, reject) => {
    addEventListener('error', (event) => (event.preventDefault(), reject(event.error)));
    addEventListener('unhandledrejection', (event) => (event.preventDefault(), reject(event.reason)));
  });
  // One that comes after the run has nobody to tell.
  stray.catch(() => {});
  return stray;
}
