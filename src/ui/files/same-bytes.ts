/** A blob that can no longer be read counts as different. */
export async function haveSameBytes(one: Blob, other: Blob): Promise<boolean> {
  if (one.size !== other.size) return false;
  try {
    const [a, b] = (await Promise.all([one.arrayBuffer(), other.arrayBuffer()])).map((bytes) => new Uint8Array(bytes));
    return a.every((byte, at) => byte === b[at]);
  } catch {
    return false;
  }
}
