// The command lines of Clang and the linker.
import { LIMITS } from '../limits.ts';
import type { Dialect } from './dialect.ts';
import { NULL_BYTES } from './manifest.ts';
import { SYSTEM } from './toolchain.ts';

/** Where a dialect's headers lie. */
export const HEADERS = '/kernelscope/include';
export const PRELUDE = '/kernelscope/prelude.h';
export const PRECOMPILED = '/kernelscope/prelude.pch';
export const MACROS = '/kernelscope/macros.h';

const CLANG = ['clang', '-cc1', '-triple', 'wasm32-unknown-wasip1', '-target-cpu', 'generic', '-disable-free'];

const LANGUAGE = [
  ...CLANG,
  ...[HEADERS, `${SYSTEM}/include/c++/v1`, `${SYSTEM}/include`, `${SYSTEM}/include/wasm32-wasip1`].flatMap((folder) => [
    '-internal-isystem',
    folder,
  ]),
  '-std=gnu++17',
  '-fgnuc-version=4.2.1',
  '-D_GNU_SOURCE',
  '-D_WASI_EMULATED_PROCESS_CLOCKS',
  '-D_WASI_EMULATED_SIGNAL',
  '-D_WASI_EMULATED_GETPID',
  // `half` rounds after every operation, and no multiply fuses with an add.
  '-fnative-half-type',
  '-fnative-half-arguments-and-returns',
  '-ffp-contract=off',
  // `try` and `throw` compile. The library has no unwinding, so a throw ends the program.
  '-fcxx-exceptions',
  '-fexceptions',
  '-fignore-exceptions',
  // A variable that was never set must not pass for zero.
  '-ftrivial-auto-var-init=pattern',
  '-fno-strict-return',
  '-fno-threadsafe-statics',
  '-mconstructor-aliases',
  `-ftemplate-depth=${LIMITS.templateDepth}`,
  '-fno-caret-diagnostics',
  '-ferror-limit',
  '200',
  '-w',
  // The library's size_t is narrower than the user's, so brace lists narrow here that do not on a device's host.
  '-Wno-c++11-narrowing',
  '-Wno-invalid-constexpr',
  // The vendors' compilers are older, and take `queue.template EnQue(x)`.
  '-Wno-missing-template-arg-list-after-template-kw',
];

export const precompileCommand = (): string[] => [
  ...LANGUAGE,
  ...['-emit-pch', '-fpch-instantiate-templates', '-fno-pch-timestamp', '-x', 'c++-header', PRELUDE, '-o', PRECOMPILED],
];

export const listMacrosCommand = (): string[] => [...LANGUAGE, '-E', '-dM', '-x', 'c++', PRELUDE, '-o', MACROS];

export const preprocessCommand = (includes: readonly string[], from: string, to: string): string[] => [
  ...LANGUAGE,
  ...includes.flatMap((folder) => ['-I', folder || '.']),
  ...['-E', '-x', 'c++', from, '-o', to],
];

export const frontEndCommand = (dialect: Dialect, from: string, to: string): string[] => [
  ...LANGUAGE,
  ...['-include-pch', PRECOMPILED, '-fno-validate-pch'],
  `-debug-info-kind=${dialect.describesParameters ? 'limited' : 'line-tables-only'}`,
  ...['-disable-llvm-passes', '-disable-O0-optnone', '-disable-llvm-verifier'],
  ...['-emit-llvm', '-x', 'c++-cpp-output', from, '-o', to],
];

export const backEndCommand = (from: string, to: string): string[] => [
  ...CLANG,
  ...['-disable-llvm-verifier', '-emit-obj', '-x', 'ir', from, '-o', to],
];

const LIBRARIES = `${SYSTEM}/lib/wasm32-wasip1`;

export const linkCommand = ({ isProgram }: Dialect, objects: readonly string[], to: string): string[] => [
  'wasm-ld',
  ...(isProgram ? [`${LIBRARIES}/crt1-command.o`] : [`${LIBRARIES}/crt1-reactor.o`, '--entry=_initialize']),
  ...objects,
  `-L${LIBRARIES}`,
  ...['c++', 'c++abi', 'c-printscan-long-double', 'c'].map((name) => `-l${name}`),
  ...['process-clocks', 'signal', 'getpid'].map((name) => `-lwasi-emulated-${name}`),
  `${SYSTEM}/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a`,
  '--no-stack-first',
  `--global-base=${NULL_BYTES}`,
  ...['-z', `stack-size=${LIMITS.stackBytes}`],
  `--max-memory=${LIMITS.programBytes}`,
  ...['malloc', 'free', 'fflush', '__ks_site', '__ks_fuel'].map((name) => `--export=${name}`),
  ...['--strip-all', '--no-demangle', '-o', to],
];
