// Every kind of finding, under the check that makes it. Users' scripts match on these codes, so none is ever renamed or
// given another meaning. `docs/findings.md` has an entry for each.

const ERRORS = {
  memcheck: [
    'out-of-bounds',
    'misaligned',
    'out-of-memory',
    'use-after-free',
    'unset-tensor',
    'wider-than-asked',
    'select-scratch',
    'wrong-memory',
    'overlapping-memory',
    'null-pointer',
    'stack-overflow',
    'write-past-padding',
  ],
  racecheck: [
    'race-between-pipes',
    'race-between-cores',
    'race-between-threads',
    'stale-cache-line',
    'store-left-in-cache',
    'shared-cache-line',
    'cache-line-over-copy',
    'unsynchronised-copy',
    'unsynchronised-access',
  ],
  initcheck: ['uninitialised-read', 'uninitialised-output', 'unwritten-output'],
  synccheck: [
    'cores-hang',
    'barrier-counts-differ',
    'unsure-barrier',
    'no-free-buffer',
    'empty-queue',
    'enqueued-twice',
    'missing-deque',
    'flag-not-set',
    'flag-set-twice',
    'flag-left-set',
    'unit-flag',
    'flag-overflow',
    'flags-off',
    'warp-hangs',
    'lane-not-in-mask',
    'divergent-barrier',
  ],
  usage: [
    'not-modelled',
    'not-on-device',
    'bad-arguments',
    'unsupported-type',
    'unsupported-mode',
    'type-mismatch',
    'invalid-value',
    'overlapping-operands',
    'too-little-temporary-space',
    'no-copy-route',
    'foreign-memory',
    'tensor-subscript',
    'no-deq-scale',
    'tpipe-set-up',
    'too-many-buffers',
    'full-queue',
    'wrong-queue',
    'bad-flag-id',
    'launch-configuration',
    'shared-arrays-differ',
    'assertion-failed',
    'graph-refused',
    'wrong-context',
    'async-kernel',
    'missing-yield',
    'bare-yield',
    'polling',
    'too-many-findings',
    'compile-error',
    'compiler-limit',
    'division-by-zero',
    'signed-overflow',
    'crash',
    'missing-file',
    'bad-operator',
    'bad-tiling',
    'matmul-set-up',
  ],
} as const;

const WARNINGS = {
  memcheck: ['past-declared-size', 'read-past-padding', 'short-tiling-data'],
  racecheck: ['same-value-writes', 'shared-cache-line-after-barrier', 'partial-cache-clean'],
  initcheck: ['absent-lane', 'uninitialised-tail', 'unwritten-copy'],
  synccheck: ['flag-id-clash', 'flag-may-overflow', 'cross-flag-left-set'],
  usage: [
    'dropped-tail',
    'layout-mismatch',
    'wrong-start',
    'reinterpreted-data',
    'float-or-integer',
    'ignored-mode',
    'outside-domain',
    'unfinished-timer',
    'failed-call',
    'no-such-core',
    'value-not-computed',
    'clock-differs',
  ],
} as const;

export type Check = keyof typeof ERRORS;
export type Code = (typeof ERRORS | typeof WARNINGS)[Check][number];

export interface Classification {
  readonly check: Check;
  readonly severity: 'error' | 'warning';
}

const classified = (groups: Record<Check, readonly Code[]>, severity: Classification['severity']): unknown[][] =>
  Object.entries(groups).flatMap(([check, codes]) => codes.map((code) => [code, { check, severity }]));

export const CODES: Readonly<Record<Code, Classification>> = Object.fromEntries([
  ...classified(ERRORS, 'error'),
  ...classified(WARNINGS, 'warning'),
]);
