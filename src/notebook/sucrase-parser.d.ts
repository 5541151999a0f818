// sucrase keeps these modules' types in another folder.
declare module 'sucrase/dist/esm/parser/tokenizer/state.js' {
  export { default } from 'sucrase/dist/types/parser/tokenizer/state';
}
declare module 'sucrase/dist/esm/parser/tokenizer/types.js' {
  export * from 'sucrase/dist/types/parser/tokenizer/types';
}
declare module 'sucrase/dist/esm/parser/traverser/base.js' {
  export * from 'sucrase/dist/types/parser/traverser/base';
}
