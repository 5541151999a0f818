// The C++ files of gallery notebooks. Those of `<group>/<id>.ts` lie in the folder `<group>/<id>/`.
import type { SourceFile } from '../compiler/request.ts';

const TEXTS = import.meta.glob<string>('./*/*/**/*', { query: '?raw', import: 'default' });

/** Downloads them, named relative to that folder. None for a notebook that is all TypeScript. */
export function sourcesOf(id: string): Promise<SourceFile[]> {
  const sources = Object.entries(TEXTS).flatMap(([path, load]) => {
    const [, , owner, ...name] = path.split('/');
    return owner === id ? load().then((text) => ({ name: name.join('/'), text })) : [];
  });
  return Promise.all(sources);
}
