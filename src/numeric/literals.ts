// Users' text as TypeScript, for code that is written for them.

export const quote = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

export const isIdentifier = (name: string): boolean => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);

/** A property's name in an object literal. */
export const key = (name: string): string => (isIdentifier(name) ? name : quote(name));
