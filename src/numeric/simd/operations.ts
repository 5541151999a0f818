// Shared by the AssemblyScript loops and their caller, so it keeps to what both languages read alike.

export enum Operation {
  Copy,
  Add,
  Sub,
  Mul,
  Div,
  Min,
  Max,
  Abs,
  Sqrt,
  Exp,
  Ln,
}

export enum Lanes {
  Half,
  Float,
}

/** The types of a matrix product's operands. */
export enum Factor {
  Half,
  Bfloat,
  Float,
  Int8,
  Int4,
}
