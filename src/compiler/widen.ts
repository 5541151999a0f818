// `long` and `size_t` have 64 bits on the devices and their hosts, and 32 in WebAssembly's C library. So in users' files
// they are replaced by 64-bit types, and so is all that follows from them. Every token stays on its line.
import { applyEdits, bracketPairs, tokenise, type Edit, type Token } from './tokens.ts';

const WIDER: ReadonlyMap<string, string> = new Map(
  Object.entries({
    size_t: 'uint64_t',
    uintptr_t: 'uint64_t',
    ssize_t: 'int64_t',
    ptrdiff_t: 'int64_t',
    intptr_t: 'int64_t',
    SIZE_MAX: 'UINT64_MAX',
    LONG_MAX: 'LLONG_MAX',
    LONG_MIN: 'LLONG_MIN',
    ULONG_MAX: 'ULLONG_MAX',
    atol: 'atoll',
    labs: 'llabs',
    lround: 'llround',
    lrint: 'llrint',
    stol: 'stoll',
    stoul: 'stoull',
    strtol: 'strtoll',
    strtoul: 'strtoull',
    __builtin_clzl: '__builtin_clzll',
    __builtin_ctzl: '__builtin_ctzll',
    __builtin_popcountl: '__builtin_popcountll',
  }),
);

/** The functions among the names above. */
const FUNCTION_NAME = /^(atol|labs|lround|lrint|stou?l|strtou?l)$/;

const SPECIFIERS = new Set(['signed', 'unsigned', 'int', 'long', 'double', 'const', 'volatile']);

/** A whole number with one `l` in its suffix. */
const LONG_LITERAL = /^(0[xX][\da-fA-F']+|0[bB][01']+|[\d']+)([uU]?[lL]|[lL][uU])$/;

/** `%%`, or a conversion of a `long` or a `size_t`, for printf or scanf. */
const LONG_CONVERSION = /%%|(%[-+#0]*[\d*]*(?:\.[\d*]*)?)[lzt](?=[diouxX])/g;

/** Not `long long` or `long double`. */
function isPlainLong(tokens: readonly Token[], at: number): boolean {
  for (const step of [-1, 1]) {
    for (let next = at + step; SPECIFIERS.has(tokens[next]?.text); next += step) {
      if (tokens[next].text === 'long' || tokens[next].text === 'double') return false;
    }
  }
  return true;
}

/** The last token of the parameters after a `template`. */
function endOfTemplateHead(tokens: readonly Token[], at: number): number {
  let [depth, end] = [0, at];
  while (tokens[end + 1] && !/^[{;]$/.test(tokens[end + 1].text)) {
    const { text } = tokens[++end];
    depth += text === '<' ? 1 : text === '>' ? -1 : 0;
    if (depth <= 0) break;
  }
  return end;
}

function widened(tokens: readonly Token[], at: number): string | undefined {
  const { kind, text } = tokens[at];
  if (kind === 'string') return text.replace(LONG_CONVERSION, (all, head) => (head ? `${head}ll` : all));
  if (kind === 'number') return text.replace(LONG_LITERAL, (_, digits, suffix) => digits + (suffix[1] ? 'ULL' : 'LL'));
  return text === 'long' && isPlainLong(tokens, at) ? 'long long' : WIDER.get(text);
}

export function widenLongs(source: string): string {
  const tokens = tokenise(source).filter(({ directive }) => directive === undefined || directive === 'define');
  const pairs = bracketPairs(tokens);
  // A variable may have the name of a function, as a tolerance called `atol` does. It then stays as it is in this file.
  const variables = new Set(
    tokens.flatMap(({ text }, at) => (FUNCTION_NAME.test(text) && tokens[at + 1]?.text !== '(' ? [text] : [])),
  );
  const edits: Edit[] = [];
  let templateHeadEnd = -1;
  tokens.forEach(({ text, start, end }, at) => {
    if (text === 'template' && at > templateHeadEnd) templateHeadEnd = endOfTemplateHead(tokens, at);
    // `template <size_t N>` must keep the library's type, or N cannot be deduced from a std::array.
    if (text === 'size_t' && at <= templateHeadEnd) return;
    const closing = text === 'sizeof' && tokens[at + 1]?.text === '(' ? pairs.get(at + 1) : undefined;
    if (closing !== undefined) {
      const after = tokens[closing].end;
      edits.push({ start, end: start, text: '(' }, { start: after, end: after, text: '+0ULL)' });
    }
    const wide = widened(tokens, at);
    if (wide !== undefined && wide !== text && !variables.has(text)) edits.push({ start, end, text: wide });
  });
  return applyEdits(source, edits);
}
