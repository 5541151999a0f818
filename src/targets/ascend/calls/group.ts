// What compiled source needs from a group of calls, beside its entries in the table and its headers.

export interface CallGroup {
  /** Its `index.ts`. Kernels reach the calls in it, and host code the rest of its functions, through `__ks::answer`. */
  readonly exported: object;
  /** The enums that `declarations.ts` writes in C++, each with its members in the vendor's order. */
  readonly enums?: Readonly<Record<string, object>>;
  /** The vendor's tiling structs, each with its fields as C++ declares them: `uint32_t rows, columns; float scale`. */
  readonly tilings?: Readonly<Record<string, string>>;
  /** Further functions for `__ks::answer`, which TypeScript has no use for. */
  readonly answers?: object;
}
