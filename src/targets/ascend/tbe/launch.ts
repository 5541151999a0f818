// Running a plan: its passes one after another on every core, through the same launch as an Ascend C kernel.
import { barrier } from '../../../machine/barrier.ts';
import type { Picture } from '../../../machine/picture.ts';
import { assumed, cardRow } from '../../../machine/profile.ts';
import { detailsOf, reviseRun, type Run } from '../../../machine/run.ts';
import type { View } from '../../../machine/view.ts';
import { empty, workspace } from '../../../numeric/create.ts';
import type { Tensor } from '../../../numeric/tensor.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import { launchOn, Padded } from '../ascendc/launch.ts';
import { TPipe } from '../ascendc/pipe.ts';
import { currentBlock } from '../block.ts';
import type { Node } from './graph.ts';
import { blockLength } from './lowering/builder.ts';
import { TileLoop } from './planning/pass.ts';
import { coresOf, type Plan } from './planning/plan.ts';

function* kernel(
  { chip, passes, standsFor, warnings }: Plan,
  nodes: readonly Node[],
  ...tensors: GlobalTensor[]
): Generator {
  const block = currentBlock('A TBE kernel');
  const { core } = block;
  const views = new Map(nodes.map((node, i) => [node, tensors[i].view(block, node.call, 0)]));
  const tensorOf = (node: Node): View => views.get(standsFor.get(node) ?? node)!;
  for (const { site, message } of core.index === 0 ? warnings : []) {
    core.report({ code: 'ignored-mode', site }, () => message);
  }

  const pipe = new TPipe();
  let unshared: View[] = [];
  for (const [index, pass] of passes.entries()) {
    const { site } = pass.written[0];
    if (block.count > 1 && [...pass.region.loaded].some((node) => unshared.includes(tensorOf(node)))) {
      yield* barrier(core, { name: 'Next pass', id: 0, count: block.count }, site);
      unshared = [];
    }
    unshared.push(...pass.written.map(tensorOf));
    const cores = coresOf(chip, pass);
    if (core.index >= cores) continue;
    core.at(site, () => {
      if (index > 0) pipe.Reset();
      const loop = new TileLoop(block, pipe, pass.bytes, tensorOf);
      const [first, end] = pass.tiling.shareOf(core.index, cores);
      for (let tile = first; tile < end; tile++) pass.runTile(loop, pass.tiling.tile(tile));
    });
  }
}

/** `shapes` has one for each of the plan's results. */
export function launchPlan(
  plan: Plan,
  inputs: ReadonlyMap<Node, Tensor>,
  shapes: readonly (readonly number[])[],
  pictures: (outputs: readonly Tensor[]) => Picture[],
): Run {
  const { chip, passes, results, standsFor } = plan;
  const tensors = new Map([...inputs, ...results.map((node, i) => [node, empty(shapes[i], node.dtype)] as const)]);
  for (const written of passes.flatMap((pass) => pass.written)) {
    const node = standsFor.get(written) ?? written;
    if (!tensors.has(node)) tensors.set(node, workspace(node.shape, node.dtype));
  }
  // A copy that starts anywhere may run up to a block past the end.
  const padded = [...tensors].map(
    ([{ call, kind }, tensor]) =>
      new Padded(tensor, tensor.size + blockLength(tensor.dtype), kind === 'source' ? call : `${call}'s result`),
  );
  const blocks = Math.max(...passes.map((pass) => coresOf(chip, pass)));
  const run = launchOn({ profile: chip.profile, blocks, autoSync: true }, kernel, [
    plan,
    [...tensors.keys()],
    ...padded,
  ]);

  const { card } = detailsOf(run);
  const realign = assumed(`${2 * chip.profile.vectorCosts.value.basic.fixed} cycles + 1 a 32-byte block`);
  const rows = [
    ...card.rows,
    cardRow('Realign (rows off a 32-byte boundary)', realign),
    cardRow('From one pass to the next', chip.profile.syncAllCycles, 'cycles'),
  ];
  const notModelled = [
    ...card.notModelled,
    "The vendor's own schedules: the split, and the order in which a reduction adds, are this simulator's.",
  ];
  return reviseRun(run, {}, { card: { ...card, rows, notModelled }, pictures: () => pictures(run.outputs) });
}
