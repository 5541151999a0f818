// The formats of printf and scanf, for a C library whose `long` and `size_t` are narrower than the user's.

/** In place of a bit for each argument that has 64 bits. It is for a `va_list`, and for scanf's pointers. */
export const UNKNOWN_WIDTHS = -1;

const CONVERSION = /(%[-+ #0']*[\d*]*(?:\.[\d*]*)?)(ll|hh|[hljztL])?([a-zA-Z%])/g;
const INTEGER = /[diouxX]/;
const LONG = /[ljzt]/;

const starsIn = (head: string): number => head.split('*').length - 1;

/** What a format asks of an integer argument. Undefined for an argument of another kind. */
export interface Wanted {
  readonly isWide: boolean;
  readonly isSigned: boolean;
  /** A width, a precision or a character, which no format can take in 64 bits. */
  readonly isFixed: boolean;
}

const FIXED: Wanted = { isWide: false, isSigned: true, isFixed: true };

export function argumentsWanted(format: string): (Wanted | undefined)[] {
  return [...format.matchAll(CONVERSION)].flatMap(([, head, length = '', letter]) => {
    const integer = INTEGER.test(letter)
      ? { isWide: LONG.test(length), isSigned: /[di]/.test(letter), isFixed: false }
      : undefined;
    return letter === '%' ? [] : [...Array<Wanted>(starsIn(head)).fill(FIXED), letter === 'c' ? FIXED : integer];
  });
}

/** The format in which each integer conversion has its argument's width. Ascend C's `%d` prints all of an int64_t too. */
export function formatFor(format: string, widths: number): string {
  let next = 0;
  return format.replace(CONVERSION, (conversion, head: string, length: string = '', letter: string) => {
    if (letter === '%') return conversion;
    next += starsIn(head) + 1;
    const isLong = LONG.test(length);
    const isWide = widths === UNKNOWN_WIDTHS ? isLong : ((widths >> (next - 1)) & 1) === 1;
    if (letter === 'p' && isWide) return '%#llx';
    if (!INTEGER.test(letter)) return conversion;
    return head + (isWide ? 'll' : isLong ? '' : length) + letter;
  });
}
