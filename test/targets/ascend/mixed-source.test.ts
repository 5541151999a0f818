// Compiled kernels on more than one kind of core, and those that poll.
import { empty, zeros } from 'kernelscope';
import { launch } from 'kernelscope/ascendc';
import { beforeAll, describe, expect, it } from 'vitest';
import { compile } from '../../../src/targets/ascend/source/kernel.ts';
import { runProgram } from '../../../src/targets/ascend/source/program.ts';
import { lineWith, thrownBy, workspaceOf } from '../../compiler/workspace.ts';
import { lowerLimits } from '../../limits/lower.ts';

const device = 'atlas-a2';
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe('a program with kernels of every type', () => {
  const SOURCE = `#include "kernel_operator.h"
using namespace AscendC;
template <int CORE = g_coreType> struct Side { static constexpr char name = 'V'; };
template <> struct Side<AIC> { static constexpr char name = 'C'; };
struct Label { int before; char text[3]; };
__aicore__ inline void Say(Label label) {
#ifdef __DAV_C220_CUBE__
    const char macro = 'C';
#else
    const char macro = 'V';
#endif
    char branch = 'V';
    if ASCEND_IS_AIC { branch = 'C'; }
    printf("%s:%c%c%c%d ", label.text, macro, branch, Side<>::name, (int)GetBlockIdx());
}
__aicore__ inline void Multiply() { if (GetBlockNum() > 1) Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams()); }
__global__ __cube__ void a(Label label) { Say(label); }
__global__ __mix__(1, 2) void b(Label label) { if ASCEND_IS_AIV { SyncAll(); } Say(label); }
__global__ void c(Label label) { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); Say(label); }
__global__ void d(Label label) { if ASCEND_IS_AIC { Multiply(); } Say(label); }
__global__ void e(Label label) { Multiply(); if (GetBlockNum() > 1) Duplicate(LocalTensor<float>(), 0.f, 8); Say(label); }
__global__ void f(Label label) { Say(label); }
__global__ void g(GM_ADDR other, __kfc_workspace__ GM_ADDR all) { printf("%d %d", GetSysWorkSpacePtr() == all, (int)(GetUserWorkspace(all) - all)); }
int main() {
    a<<<1>>>({0, "a"}); b<<<1>>>({0, "b"}); c<<<1>>>({0, "c"}); d<<<1>>>({0, "d"}); e<<<1>>>({0, "e"}); f<<<1>>>({0, "f"});
    void *one, *all;
    aclrtMalloc(&one, 32, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&all, (16 << 20) + 32, ACL_MEM_MALLOC_HUGE_FIRST);
    g<<<1>>>((uint8_t*)one, (uint8_t*)all);
}`;

  it('compiles each for the cores that it declares or uses', async () => {
    const { stdout, runs } = await runProgram(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device });
    expect(stdout).toBe('a:CCC0 b:CCC0 b:VVV0 b:VVV1 c:CCC0 c:VVV0 d:CCC0 e:CCC0 e:VVV0 e:VVV1 f:VVV0 1 16777216');
    expect(runs.flatMap(codes)).toEqual([]);
  });
});

describe('polling', () => {
  const SOURCE = `#include "kernel_operator.h"
using namespace AscendC;
enum Way { SCALAR, COPY, COUNTER, TRIES, NO_CLEAN, TOO_EARLY, NEVER, COUNTED, LONG, FOR, NESTED, PAST_CACHE };
__aicore__ inline void Clean(GlobalTensor<int32_t> at) { DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(at); }
__aicore__ inline int32_t Fetch(GlobalTensor<int32_t> at) { Clean(at); return at.GetValue(0); }
__aicore__ inline void Write(GlobalTensor<int32_t> to, int32_t value, int32_t count) {
    LocalTensor<int32_t> ub(TPosition::VECCALC, 0, 256);
    Duplicate(ub, value, count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, ub, count);
    PipeBarrier<PIPE_ALL>();
}
// Every core writes its part, raises its flag, waits for the next core's flag, and copies that core's part.
__global__ __vector__ void ring(__gm__ int32_t* flagsAt, __gm__ int32_t* partsAt, __gm__ int32_t* yAt, int way) {
    GlobalTensor<int32_t> flags, parts, y;
    flags.SetGlobalBuffer(flagsAt), parts.SetGlobalBuffer(partsAt), y.SetGlobalBuffer(yAt);
    const int own = GetBlockIdx(), next = (own + 1) % GetBlockNum();
    LocalTensor<int32_t> ub(TPosition::VECCALC, 1024, 256);
    if (way != TOO_EARLY) Write(parts[256 * own], own, 256);
    if (way == COUNTER) { SetAtomicAdd<int32_t>(); Write(flags, 1, 8); SetAtomicNone(); }
    else if (way == PAST_CACHE) WriteGmByPassDCache(flagsAt + own, 1);
    else if (way == COPY) Write(flags[16 * own], 1, 8);
    else { flags.SetValue(16 * own, 1); Clean(flags[16 * own]); }
    if (way == TOO_EARLY) Write(parts[256 * own], own, 256);

    int tries = 0;
    if (way == COPY) {
        do {
            DataCopy(ub, flags[16 * next], 8);
            PipeBarrier<PIPE_ALL>();
        } while (ub.GetValue(0) != 1);
    } else if (way == COUNTER) {
        for (;;) if (Fetch(flags) == GetBlockNum()) break;
    } else if (way == TRIES) {
        while (Fetch(flags[16 * next]) != 1 && ++tries < 1000000) {}
    } else if (way == FOR) {
        for (int i = 0; i < 100000; i++) { const int flag = Fetch(flags[16 * next]); if (flag == 1) break; }
    } else if (way == NESTED) {
        for (bool isReady = false; !isReady;) {
            isReady = true;
            for (int i = 0; i < GetBlockNum(); i++) if (Fetch(flags[16 * i]) != 1) { isReady = false; break; }
        }
    } else if (way == PAST_CACHE) {
        while (ReadGmByPassDCache(flagsAt + next) != 1) {}
    } else if (way == NO_CLEAN) {
        while (flags.GetValue(16 * next) != 1) {}
    } else if (way == COUNTED) {
        int sum = 0;
        while (tries < 3) { sum += Fetch(flags[16 * next]); tries++; }
    } else if (way == LONG) {
        while (true) if (Fetch(flags[16 * next]) == 1 && ++tries == 3000) break;
    } else {
        while (Fetch(flags[16 * next]) != (way == NEVER ? 2 : 1)) {} // polls
    }
    DataCopy(ub, parts[256 * next], 256);
    PipeBarrier<PIPE_ALL>();
    DataCopy(y[256 * own], ub, 256);
}`;
  const WAYS = /enum Way \{ (.*) \}/.exec(SOURCE)[1].split(', ');
  let kernel;
  beforeAll(async () => (kernel = await compile(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device })) && undefined);
  const run = (way) =>
    launch(
      { device, numBlocks: 4 },
      kernel,
      zeros(64, 'int32'),
      zeros(1024, 'int32'),
      empty(1024, 'int32'),
      WAYS.indexOf(way),
    );

  it.each(['SCALAR', 'COPY', 'COUNTER', 'TRIES', 'LONG', 'FOR', 'NESTED', 'PAST_CACHE'])(
    'orders the cores: %s',
    (way) => {
      const result = run(way);
      expect(result.diagnostics).toEqual([]);
      expect(result.outputs.at(-1).toArray()).toEqual([1, 2, 3, 0].flatMap((value) => Array(256).fill(value)));
    },
  );

  it('finds a poll that never leaves the cache', () => expect(codes(run('NO_CLEAN'))).toContain('stale-cache-line'));

  it('finds a flag that is raised before its data is written', () => {
    const { diagnostics } = run('TOO_EARLY');
    expect(diagnostics.map(({ code, message }) => [code, /partsAt/.test(message)])).toEqual([
      ['race-between-cores', true],
    ]);
  });

  it('does not take a counted loop for a wait', () => expect(codes(run('COUNTED'))).toContain('race-between-cores'));

  it('lets a loop find nothing new for as many passes as the limit, and no more', async () => {
    // Of the 3,000 passes that find the flag raised, the last leaves the loop, and the first finds something new.
    lowerLimits({ idlePolls: 2998 });
    expect(run('LONG').diagnostics).toEqual([]);
    lowerLimits({ idlePolls: 2997 });
    expect((await thrownBy(() => run('LONG'))).message).toContain('2997 times');
  });

  it('stops a poll that nobody answers, on its line', async () => {
    const { diagnostic } = await thrownBy(() => run('NEVER'));
    expect(diagnostic).toMatchObject({ code: 'polling', line: lineWith(SOURCE, '// polls') });
  });
});
