// Lowers one function, once everything has been inlined into it. It goes through the code in the order in which a warp
// would, and gives a step to each access, wait and fence, and to each stretch of arithmetic that has none of those.
import { Flow, followsDominator, loopsAround, type Block, type Loop, type Node } from '../../../../compiler/ir/flow.ts';
import { parseCall, type IrFunction } from '../../../../compiler/ir/syntax.ts';
import { codeOf, COPY, Counting, DEPENDENT, Kind } from '../../threads/batch.ts';
import { MEETINGS } from '../meetings.ts';
import { isMeeting, Taints } from './absent-lanes.ts';
import { dropUnreadCopies, findAccesses, widthOf, type Access } from './accesses.ts';
import { CallLowering, isFence, meetingAt } from './calls.ts';
import { chargesOf } from './charges.ts';
import { addStep, refuse, siteIn, type UnitContext } from './context.ts';
import { costOf, inTurn, isShort, type Charge } from './costs.ts';
import { MemoryLowering } from './memory.ts';
import { Pointers } from './pointers.ts';
import { dependentLoads, pollingLoops } from './polling.ts';

const ATOMICS: Record<string, Kind> = {
  '@__ks_atomic': Kind.Atomic,
  '@__ks_atomic_sum': Kind.AtomicSum,
  '@__ks_atomic_compare': Kind.AtomicCompare,
};

const LIBRARY_ATOMICS = "The compiler's own atomics are not modelled in device code. Use atomicAdd and its kin.";

export class FunctionLowering {
  readonly flow: Flow;
  readonly pointers: Pointers;
  readonly accesses: readonly Access[];
  readonly #context: UnitContext;
  readonly #isKernel: boolean;
  readonly #accessesAt: ReadonlyMap<Node, readonly Access[]>;
  readonly #dependent: ReadonlySet<Access>;
  readonly #memory: MemoryLowering;
  readonly #calls: CallLowering;
  /** By block, the latest step that is taken once each time that the block ends. */
  readonly #carriers = new Map<Block, number | undefined>();
  /** The loops in which lanes ask who is with them. */
  readonly #gatheringLoops: ReadonlySet<Loop>;
  /** For each polling loop, a local `Watch`. */
  readonly #watches = new Map<Loop, string>();
  /** The lines of the volatile loads in those loops. LLVM may have copied one to before its loop. */
  readonly #polledSites = new Set<number>();

  constructor(target: IrFunction, context: UnitContext, isKernel: boolean) {
    const flow = (this.flow = new Flow(target));
    this.#context = context;
    this.#isKernel = isKernel;
    this.pointers = new Pointers(flow, context.types, context.constants);
    dropUnreadCopies(flow);
    this.#accessesAt = findAccesses(flow, this.pointers, context.types);
    this.accesses = [...this.#accessesAt.values()].flat();
    this.#dependent = dependentLoads(flow, this.#accessesAt);
    const shuffles = flow.nodes.filter((node) => isMeeting(node) && MEETINGS[meetingAt(context, node)].shuffles);
    const asking = flow.nodes.filter(
      (node) => isKernel && isMeeting(node) && MEETINGS[meetingAt(context, node)].scope === 'converged',
    );
    this.#gatheringLoops = new Set(asking.flatMap(({ block }) => loopsAround(block)));
    const taints = new Taints(flow, this.pointers, context.types, this.accesses, shuffles);
    this.#memory = new MemoryLowering(flow, context, this.pointers, taints);
    this.#calls = new CallLowering(flow, context, this.pointers, taints, isKernel);
    for (const loop of isKernel ? pollingLoops(flow, this.#accessesAt) : []) this.#watch(loop);

    const charges = chargesOf(flow, context, this.#accessesAt);
    const { steps } = context.details;
    const firstSteps = new Map<Block, number>();
    for (const block of flow.blocks) {
      firstSteps.set(block, steps.length);
      this.#lowerBlock(block, charges.get(block) ?? []);
      for (const { header } of loopsAround(block)) steps[firstSteps.get(header)!].loopEnd = steps.length - 1;
    }
    taints.followThroughArrays();
    if (!isKernel)
      flow.blocks[0].start.push(
        'call void @ks.enter()',
        `call void @__ks_inline_room(i32 ${siteIn(context, flow.blocks[0])})`,
      );
  }

  /** Whether it may pause, and so has to be a coroutine. */
  get waits(): boolean {
    return this.#calls.waits;
  }

  get polls(): boolean {
    return this.#watches.size > 0;
  }

  #watch(loop: Loop): void {
    const { start } = this.flow.blocks[0];
    const watch = this.flow.define(start, 'alloca [4 x i32]');
    start.push(`store [4 x i32] zeroinitializer, ptr ${watch}`);
    this.#watches.set(loop, watch);
    for (const node of [...loop.blocks].flatMap(({ nodes }) => nodes)) {
      if (node.op === 'load' && node.flags.includes('volatile')) this.#polledSites.add(this.#context.siteOf(node));
    }
  }

  /**
   * A stretch ends at a wait. Its cost rides on its first step, so that most arithmetic takes no entry in the log. If it has
   * none and is short, it rides on an earlier step that the same lanes take as often.
   */
  #lowerBlock(block: Block, charges: readonly Charge[]): void {
    const { steps } = this.#context.details;
    const ends = [...block.nodes.filter(isMeeting).map(({ order }) => order), Infinity];
    const isHeader = block.loop?.header === block;
    const watch = isHeader && this.#watches.get(block.loop!);
    const gathers = isHeader && this.#gatheringLoops.has(block.loop!);
    if (isHeader) block.start.push(`call void @__ks_inline_room(i32 ${this.#loopSite(block.loop!)})`);
    let carrier = followsDominator(block) ? this.#carriers.get(block.dominator!) : undefined;
    ends.forEach((end, nth) => {
      const isInside = ({ order }: Node): boolean => order > (ends[nth - 1] ?? -1) && order <= end;
      const nodes = block.nodes.filter(isInside);
      const cost = costOf(charges.filter(({ node }) => isInside(node)));
      const lines = nth === 0 ? block.start : nodes[0].before;
      const hasStep = !watch && !gathers && this.#startsWithSingleStep(nodes);
      // Every pass through a loop logs the loop's first step, which tells one pass from the next.
      if ((isHeader && nth === 0) || (cost && (hasStep || carrier === undefined || !isShort(cost)))) {
        const site = cost?.lines[0][0] ?? siteIn(this.#context, block);
        carrier = steps.length;
        if (!hasStep)
          lines.push(
            `call void @__ks_inline_step(i64 ${addStep(this.#context, { site }, codeOf(site, Kind.Compute))})`,
          );
      }
      if (gathers && nth === 0)
        lines.push(`call void @__ks_inline_wait(i64 ${this.#calls.addWait('pass', this.#loopSite(block.loop!))})`);
      if (watch && nth === 0)
        lines.push(
          `call void @__ks_inline_poll(ptr ${watch}, i64 ${this.#calls.addWait('poll', this.#loopSite(block.loop!))})`,
        );
      for (const node of nodes) this.#lowerNode(node);
      if (cost) steps[carrier!].cost = inTurn(steps[carrier!].cost, cost);
      if (end < Infinity && this.#isKernel) carrier = steps.length - 1;
    });
    this.#carriers.set(block, carrier);
  }

  /** The line of the branch that goes round again. */
  #loopSite({ header, blocks }: Loop): number {
    return (
      siteIn(
        this.#context,
        header.predecessors.findLast((block) => blocks.has(block))!,
      ) || siteIn(this.#context, header)
    );
  }

  /** A copy of many bytes logs its step many times, so nothing can ride on it. */
  #startsWithSingleStep(nodes: readonly Node[]): boolean {
    for (const node of nodes) {
      const access = this.#accessesAt.get(node)?.find(({ origin }) => origin.kind === 'device');
      if (access) return Number(access.bytes) === widthOf(access);
      if (isFence(node)) return true;
      if (isMeeting(node)) return this.#isKernel;
    }
    return false;
  }

  #lowerNode(node: Node): void {
    const site = this.#context.siteOf(node);
    if (node.flags.includes('atomic') || /^(atomicrmw|cmpxchg|fence)$/.test(node.op))
      refuse(this.#context, node, LIBRARY_ATOMICS);
    const accesses = this.#accessesAt.get(node) ?? [];
    const kinds = accesses.map((access) => this.#kindOf(access, site));
    accesses.forEach((access, nth) => {
      if (access.origin.kind !== 'device') return this.#memory.lowerUnlogged(access);
      const code =
        codeOf(site, kinds[nth], widthOf(access)) |
        (this.#dependent.has(access) ? DEPENDENT : 0) |
        (access.isCopy ? COPY : 0) |
        (Number(access.bytes) === widthOf(access) ? Counting.Accesses : Counting.Bytes);
      const watches = loopsAround(node.block).flatMap((loop) => this.#watches.get(loop) ?? []);
      this.#memory.lowerLogged(access, addStep(this.#context, { site }, code), watches);
    });
    if (node.op === 'call' && accesses.length === 0) this.#calls.lower(node, site);
  }

  #kindOf({ kind, members: [{ node }] }: Access, site: number): Kind {
    if (kind === 'atomic') return ATOMICS[parseCall(node.text)!.callee];
    const isVolatile = node.flags.includes('volatile');
    if (kind === 'load') return isVolatile && this.#polledSites.has(site) ? Kind.FlagLoad : Kind.Load;
    return isVolatile && this.polls ? Kind.FlagStore : Kind.Store;
  }
}
