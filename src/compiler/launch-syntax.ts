// `kernel<<<config>>>(arguments)` is not C++. It becomes `kernel(arguments), __ks::launch(config)`. The first call reaches
// the kernel's stub, which only keeps the arguments (`ir/kernels.ts`), and the second runs it. Every line stays where it is.
import { applyEdits, bracketPairs, tokenise, type Edit, type Token } from './tokens.ts';

const startsClosing = (tokens: readonly Token[], at: number): boolean =>
  [...'>>>('].every((text, i) => tokens[at + i]?.text === text);

export function rewriteLaunches(source: string): string {
  const tokens = tokenise(source).filter(({ directive }) => directive === undefined);
  const pairs = bracketPairs(tokens);
  const edits: Edit[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (tokens[at].text !== '<<<' || tokens[at - 1]?.text === 'operator') continue;
    const first = at;
    while (at < tokens.length && tokens[at].text !== ';' && !startsClosing(tokens, at)) at++;
    const last = startsClosing(tokens, at) ? pairs.get(at + 3) : undefined;
    if (last === undefined) continue;
    const parts = tokens.slice(first + 1, at);
    const config = parts.map(({ text, start }, i) => (i > 0 && parts[i - 1].end < start ? ` ${text}` : text)).join('');
    const [start, end, after] = [tokens[first].start, tokens[at + 2].end, tokens[last].end];
    const lineBreaks = source.slice(start, end).match(/\n/g) ?? [];
    edits.push(
      { start, end, text: lineBreaks.join('') },
      { start: after, end: after, text: `, __ks::launch(${config})` },
    );
  }
  return applyEdits(source, edits);
}
