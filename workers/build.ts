import type { Host } from '../src/api/host.ts';

/** The sandbox has no compiler, so it asks the page. A request goes among the events, with a port for its answer. */
export const buildThrough =
  (events: MessagePort): Host['build'] =>
  (request) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (typeof data === 'string' ? reject(new Error(data)) : resolve(data));
      events.postMessage(request, [port2]);
    });
