// Lowers a function's calls: fences, barriers and warp calls, inline assembly, and calls that were not inlined.
import type { Flow, Node } from '../../../../compiler/ir/flow.ts';
import { matchFormat } from '../../../../compiler/ir/formats.ts';
import { parseCall, printCall } from '../../../../compiler/ir/syntax.ts';
import { typed } from '../../../../compiler/ir/types.ts';
import { codeOf, Kind } from '../../threads/batch.ts';
import { MEETINGS } from '../meetings.ts';
import { isMeeting, type Taints } from './absent-lanes.ts';
import { addStep, refuse, type UnitContext } from './context.ts';
import { POINTER_ATOMIC } from './pointer-atomics.ts';
import type { Pointers } from './pointers.ts';
import { isMath, PIN } from './symbols.ts';

const FENCES: Partial<Record<string, Kind>> = {
  '@__ks_fence_grid': Kind.GridFence,
  '@__ks_fence_block': Kind.BlockFence,
};

const NOT_INLINED =
  'A barrier or a warp call is not modelled in a function that is recursive, is called through a pointer, or is in another ' +
  'file than its kernel. Call it directly, from a header if need be.';
const INLINE_PTX = 'Inline PTX is not modelled in Kernelscope. Write it with an intrinsic or in C++';
const NARROW_POINTERS =
  'A 64-bit atomic on a pointer is not modelled, since pointers have 32 bits here. Keep it in an unsigned long long, or keep an index.';

export const isFence = ({ text }: Node): boolean => FENCES[parseCall(text)?.callee ?? ''] !== undefined;

/** Its name in `MEETINGS`. */
export const meetingAt = ({ strings }: UnitContext, { text }: Node): string =>
  strings.get(typed(parseCall(text)!.args[0]).value)!;

export class CallLowering {
  /** Whether a wait has been added. */
  waits: boolean = false;
  readonly #flow: Flow;
  readonly #context: UnitContext;
  readonly #pointers: Pointers;
  readonly #taints: Taints;
  readonly #isKernel: boolean;

  constructor(flow: Flow, context: UnitContext, pointers: Pointers, taints: Taints, isKernel: boolean) {
    this.#flow = flow;
    this.#context = context;
    this.#pointers = pointers;
    this.#taints = taints;
    this.#isKernel = isKernel;
  }

  /** As `addStep`, for a step at which the thread pauses. */
  addWait(meeting: string, site: number): string {
    this.waits = true;
    return addStep(this.#context, { site, meeting }, codeOf(site, Kind.Compute));
  }

  lower(node: Node, site: number): void {
    const assembly = /^(.+?) asm (?:\w+ )*"([^"]*)"/.exec(node.rest);
    if (assembly) return this.#lowerAssembly(node, assembly[1], assembly[2]);
    const call = parseCall(node.text);
    if (!call) return;
    const { callee } = call;
    const fence = FENCES[callee];
    if (callee === POINTER_ATOMIC) refuse(this.#context, node, NARROW_POINTERS);
    if (callee === PIN || callee === POINTER_ATOMIC) node.text = '';
    else if (fence)
      node.text = `call void @__ks_inline_step(i64 ${addStep(this.#context, { site }, codeOf(site, fence))})`;
    else if (isMeeting(node)) this.#lowerMeeting(node, call.args, site);
    else if (callee === '@__ks_space') {
      const descriptor = this.#pointers.descriptorOf(typed(call.args[0]).value);
      node.text = `${node.result} = call i32 @__ks_gpu_space(ptr ${descriptor})`;
    } else if (!/^@(llvm\.(?!trap)|__ks_inline_)/.test(callee) && !isMath(callee)) {
      node.before.push(`store i32 ${site}, ptr @__ks_site`);
      node.text = printCall(matchFormat(call, this.#context.strings, (text) => this.#flow.define(node.before, text)));
      if (callee[0] === '%' || this.#context.isDeviceFunction(callee))
        node.after.push(`call void @__ks_inline_room(i32 ${site})`);
    }
  }

  #lowerMeeting(node: Node, [, mask, value, lane]: readonly string[], site: number): void {
    const name = meetingAt(this.#context, node);
    const { scope, combine } = MEETINGS[name];
    node.text = `${node.result} = add i64 0, 0`;
    if (!this.#isKernel) return refuse(this.#context, node, NOT_INLINED);
    const step = `i64 ${this.addWait(name, site)}`;
    const taint = `i32 ${this.#taints.of(typed(value).value)}`;
    if (scope === 'warp' || combine)
      node.text = `${node.result} = call i64 @__ks_inline_meet(${[step, mask, value, lane, taint].join(', ')})`;
    else node.before.push(`call void @__ks_inline_wait(${step})`);
  }

  /** An empty one only keeps a compiler from moving code, so it has nothing to refuse. */
  #lowerAssembly(node: Node, type: string, code: string): void {
    const instruction = /[a-z][\w.]+(?= |;|$)/.exec(code.replace(/\\\w\w|\.reg [^;]*;/g, ' '))?.[0];
    if (code.trim() || node.result)
      refuse(this.#context, node, `${INLINE_PTX}${instruction ? `, in place of ${instruction}` : ''}.`);
    node.text = node.result ? `${node.result} = freeze ${type} zeroinitializer` : '';
  }
}
