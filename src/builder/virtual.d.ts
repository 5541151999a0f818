/** Made by `vite/compiler-fingerprint.ts`. */
declare module 'virtual:compiler-fingerprint' {
  /** It changes with whatever could change a compiled module: Clang, our headers, and our code around them. */
  const fingerprint: string;
  export default fingerprint;
}

/** Made by `vite/compiler-parts.ts`. */
declare module 'virtual:compiler-parts' {
  const parts: import('./packed.ts').Packed<import('./packed.ts').Part>;
  export default parts;
}

/** Made by `vite/gallery-modules.ts`. */
declare module 'virtual:gallery-modules' {
  /** The keys of the modules that the site has ready. */
  const keys: readonly string[];
  export default keys;
}
