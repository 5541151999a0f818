// The standard library was built with a 32-bit `size_t`. This widens its values where they enter the user's expressions,
// with the helpers in `headers/kernelscope/standard.h`. Those leave a value of any other type as it is.
import type { Edit, Token } from './tokens.ts';

type Pairs = ReadonlyMap<number, number>;

const GIVES_SIZE = /^(size|length|capacity|count|r?find|find_(first|last)(_not)?_of)$/;
const JOINS = /^(\.|->|::)$/;
const KEYWORD = /^(return|else|case|throw|const|typename)$/;

const around = (first: Token, last: Token, before: string, after: string): Edit[] => [
  { start: first.start, end: first.start, text: before },
  { start: last.end, end: last.end, text: after },
];

export class LibrarySizes {
  readonly #tokens: readonly Token[];
  readonly #pairs: Pairs;
  /** By each closing bracket, its opening one. */
  readonly #openings: Pairs;

  constructor(tokens: readonly Token[], pairs: Pairs) {
    this.#tokens = tokens;
    this.#pairs = pairs;
    this.#openings = new Map([...pairs].map(([open, close]) => [close, open]));
  }

  /** The edits for the size that is named at this token, if one is. */
  editsAt(at: number): Edit[] {
    const tokens = this.#tokens;
    const { text } = tokens[at];
    if (text === 'sizeof' || text === 'alignof')
      return around(tokens[at], tokens[this.#endOfOperand(at + 1)], '(', '+0ULL)');
    if (text === 'size_type' && this.#text(at - 1) === '::' && this.#text(at + 1) !== '(') return this.#sizeType(at);
    const last = this.#endOfValue(at);
    if (
      last === undefined ||
      /^(\.|->|\[|\(|\{)$/.test(this.#text(last + 1)) ||
      this.#isChanged(last) ||
      this.#isDiscarded(at, last)
    )
      return [];
    // The operator needs no start, and binds more tightly than all but the unary ones.
    const first = this.#startOfChain(at);
    const needsBrackets = /^[-~]$/.test(this.#text(first - 1));
    return around(tokens[first], tokens[last], needsBrackets ? '(' : '', `->*__ks::widened${needsBrackets ? ')' : ''}`);
  }

  #text(at: number): string {
    return this.#tokens[at]?.text ?? '';
  }

  /** The last token of `v.size()`, `std::size(v)`, `strlen(s)` or `string::npos`. */
  #endOfValue(at: number): number | undefined {
    const [before, text] = [this.#text(at - 1), this.#text(at)];
    if (text === 'npos') return JOINS.test(before) ? at : undefined;
    const isMethod = GIVES_SIZE.test(text) && (before === '.' || before === '->');
    const isDeclared = this.#tokens[at - 1]?.kind === 'word' && !KEYWORD.test(before);
    const isFunction =
      text === 'strlen' ? !isDeclared : text === 'size' && before === '::' && this.#text(at - 2) === 'std';
    return (isMethod || isFunction) && this.#text(at + 1) === '(' ? this.#pairs.get(at + 1) : undefined;
  }

  /** By `++` or `--` after it. */
  #isChanged(last: number): boolean {
    const [one, two] = this.#tokens.slice(last + 1, last + 3);
    return /^[-+]$/.test(one?.text) && two?.text === one.text && two.start === one.end;
  }

  /** Whether the statement that ends with this token does nothing with its value, which may then be void. */
  #isDiscarded(at: number, last: number): boolean {
    if (this.#text(last + 1) !== ';') return false;
    while (at > 0 && !/^([;{}=]|return)$/.test(this.#text(at - 1))) at--;
    return !/^(=|return)$/.test(this.#text(at - 1));
  }

  /** The first name of `a::b.c(d)[e]->size`. It stops early at anything else, such as a bracketed expression. */
  #startOfChain(at: number): number {
    while (JOINS.test(this.#text(at - 1))) {
      let name = at - 2;
      while (/^[)\]]$/.test(this.#text(name)) && this.#openings.has(name)) name = this.#openings.get(name)! - 1;
      if (this.#tokens[name]?.kind !== 'word' || KEYWORD.test(this.#text(name))) break;
      at = name;
    }
    return at;
  }

  /** The last token of what `sizeof` applies to: `(T)`, `...(Pack)`, `*p` or `a[0].b`. */
  #endOfOperand(at: number): number {
    while (/^([-+*&!~]|\.\.\.|::)$/.test(this.#text(at))) at++;
    for (let last = this.#pairs.get(at) ?? at; ;) {
      const next = this.#text(last + 1);
      if (JOINS.test(next)) last += 2;
      else if (/^[[(]$/.test(next) && this.#pairs.has(last + 1)) last = this.#pairs.get(last + 1)!;
      else return Math.min(last, this.#tokens.length - 1);
    }
  }

  /** `typename std::vector<T>::size_type`. */
  #sizeType(last: number): Edit[] {
    let first = last;
    while (this.#text(first - 1) === '::') {
      let name = first - 2;
      for (let depth = 0; name >= 0 && (depth > 0 || this.#text(name) === '>'); name--) {
        depth += this.#text(name) === '>' ? 1 : this.#text(name) === '<' ? -1 : 0;
      }
      if (this.#tokens[name]?.kind !== 'word') return [];
      first = name;
    }
    if (this.#text(first - 1) === 'typename') first--;
    if (this.#text(first - 1) === 'using') return [];
    return around(this.#tokens[first], this.#tokens[last], '__ks::Wide<', '>');
  }
}
