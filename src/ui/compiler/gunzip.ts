/** Joins the pieces of one gzip stream, and inflates it. */
export async function gunzip(pieces: readonly Blob[]): Promise<Uint8Array<ArrayBuffer>> {
  const inflated = new Blob([...pieces]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}
