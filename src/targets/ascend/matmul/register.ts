// REGIST_MATMUL_OBJ: where a mixed kernel's cores part ways.
import { waiting } from '../../../machine/kernel.ts';
import { describe } from '../../../numeric/arguments.ts';
import { reserveFlagIds } from '../ascendc/cross-core.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import { TPipe } from '../ascendc/pipe.ts';
import { currentBlock, type Block } from '../block.ts';
import { perCore } from '../per-core.ts';
import { ON_REQUEST } from '../race-advice.ts';
import { reportSetUp } from './checks.ts';
import { Link } from './link.ts';
import { Matmul } from './matmul.ts';
import { serve, takeLeave } from './server.ts';
import { isAskedTwice } from './sharing.ts';
import type { TCubeTiling } from './tiling.ts';

const MOST_OBJECTS = 4;

type Entry = readonly [object: Matmul, tiling: TCubeTiling | undefined];

const registered = perCore(() => ({ isDone: false }));

/** @internal True on a cube core that has served its vector cores. */
export function* register(
  block: Block,
  workspace: GlobalTensor | undefined,
  entries: readonly Entry[],
): Generator<unknown, boolean> {
  const { core, seating, seat } = block;
  const isMixed = seating.type.vector > 0;
  if (seating.type.cube === 0)
    throw core.fault(
      'matmul-set-up',
      `A Matmul needs cube cores, and a kernel of type ${seating.typeName} has none. Launch with kernelType: 'cube' or 'mix(1,2)'.`,
    );
  if (entries.length > MOST_OBJECTS)
    throw core.fault(
      'matmul-set-up',
      `REGIST_MATMUL_OBJ takes at most ${MOST_OBJECTS} objects, and is given ${entries.length}.`,
    );
  if (isMixed && !workspace)
    throw core.fault(
      'matmul-set-up',
      'In a mixed kernel, REGIST_MATMUL_OBJ needs the system workspace. Pass a workspace of 16 MiB, which in C++ is the parameter marked __kfc_workspace__.',
    );
  if (isMixed && registered(block).isDone)
    throw core.fault('matmul-set-up', 'A mixed kernel has one REGIST_MATMUL_OBJ. Pass all the objects to the first.');
  registered(block).isDone = true;
  entries.forEach(([object, tiling], number) => object.register(new Link(block, number, workspace), tiling));
  if (!isMixed) return false;
  ON_REQUEST.add(block);
  if (new Set(entries.map(([object]) => isAskedTwice(object))).size > 1)
    reportSetUp(block, 'ibShare', () => 'One Matmul has ibShare on both A and B, so every Matmul of the kernel must.');
  reserveFlagIds(block, [...Array(2 * entries.length).keys()], 'the Matmul object');
  if (seat.unit === 'vector') {
    block.atEnd.push(() => takeLeave(block));
    return false;
  }
  yield* serve(block, entries[0][1]?.usedCoreNum ?? 0);
  return true;
}

/**
 * Sets up at most four Matmul objects, each followed by its tiling. In a mixed kernel the cube core stays here to serve
 * its vector cores, and must then return, as C++'s macro does by itself:
 * `if (yield* REGIST_MATMUL_OBJ(pipe, workspace, mm, tiling)) return;`. The workspace has 16 MiB, and a kernel with only
 * cube cores needs none.
 */
export function REGIST_MATMUL_OBJ(
  pipe: TPipe,
  workspace: GlobalTensor | undefined,
  first: Matmul,
  ...rest: (Matmul | TCubeTiling)[]
): Generator<unknown, boolean> {
  const block = currentBlock('REGIST_MATMUL_OBJ');
  const refuse = (wanted: string, value: unknown): never => {
    throw block.core.fault(
      'bad-arguments',
      `REGIST_MATMUL_OBJ(pipe, workspace, mm, tiling) needs ${wanted}, not ${describe(value)}.`,
    );
  };
  if (!(pipe instanceof TPipe)) refuse('a TPipe first', pipe);
  if (workspace !== undefined && !GlobalTensor.is(workspace))
    refuse("one of the kernel's tensor arguments as its workspace", workspace);
  if (!(first instanceof Matmul)) refuse('a Matmul', first);
  const all = [first, ...rest];
  const entries = all.flatMap((item, at): Entry[] => {
    const next = all[at + 1];
    if (item instanceof Matmul) return [[item, next instanceof Matmul ? undefined : next]];
    return all[at - 1] instanceof Matmul ? [] : refuse('a Matmul before each tiling', item);
  });
  return waiting('REGIST_MATMUL_OBJ', () => register(block, workspace, entries));
}
