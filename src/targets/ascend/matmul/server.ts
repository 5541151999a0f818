// How a group's vector cores have its cube core work for them. Each request is a flag to the cube core, with the work
// left in a mailbox, and each reply is a flag back.
import { Wait } from '../../../machine/flags.ts';
import type { Heard } from '../../../machine/order.ts';
import type { Site } from '../../../machine/site.ts';
import type { Block } from '../block.ts';
import { perLaunch } from '../per-launch.ts';
import { Pipe } from '../pipes.ts';
import { beginServing, onBehalfOf, toldOf, type Asking } from './askers.ts';
import type { Work } from './base.ts';
import { reportSetUp } from './checks.ts';
import { MATMUL_COSTS } from './costs.ts';
import { Engine } from './engine.ts';
import { perform } from './impl.ts';
import type { Plan } from './job.ts';
import { isAskedTwice, takesTurns } from './sharing.ts';

interface Request extends Asking {
  readonly site: Site;
  /** The object's place in REGIST_MATMUL_OBJ. */
  readonly object: number;
  readonly plan: Plan;
  readonly work: Work;
  readonly product: Record<string, string> | undefined;
}

/** The vector core's kernel has ended. */
type Farewell = Pick<Request, 'from'>;
type Message = Request | Farewell;

const REQUEST = 'matmul request';
/** By group of cores. */
const mailboxesOf = perLaunch((): Message[][] => []);

function mailboxOf(block: Block): Message[] {
  return (mailboxesOf(block)[block.seat.group] ??= []);
}

/** A request is copied to global memory, and so follows the vector core's earlier copies out. */
function send(block: Block, name: string): void {
  const { core, seating, seat } = block;
  core.spend('Matmul', MATMUL_COSTS.request.value);
  const flag = { name, id: REQUEST, group: core.index, count: 1, receivers: seating.agentsOf('cube', seat.group) };
  core.machine.flags.send(core, Pipe.MTE3, flag, MATMUL_COSTS.requestLatency.value);
}

export function request(from: Block, what: Omit<Request, 'from' | 'site' | 'sent'>): void {
  const { core } = from;
  send(from, what.call);
  const signal = core.signal(Pipe.MTE3);
  // Scalar code has issued it, so it stands for the scalar accesses before it too.
  const sent = { ...signal, clock: signal.clock.with(Pipe.S, signal.clock[Pipe.MTE3]) };
  mailboxOf(from).push({ ...what, from, site: core.site, sent });
}

export function takeLeave(from: Block): void {
  send(from, 'The end of the kernel');
  mailboxOf(from).push({ from });
}

/** Tells a vector core, once the cube core's writes so far have ended. */
export function reply(block: Block, to: Block, call: string, object: number): void {
  const { core } = block;
  const flag = { name: call, id: `matmul reply ${object}`, group: to.core.index, count: 1, receivers: [to.core.index] };
  const tells = (heard: Heard): Heard => toldOf(block, heard);
  core.machine.flags.send(core, Pipe.FIX, { ...flag, tells }, MATMUL_COSTS.replyLatency.value);
}

export const replyWait = ({ core }: Block, call: string, object: number): Wait =>
  new Wait(
    call,
    `matmul reply ${object}`,
    Pipe.S,
    core.site,
    'The cube core answers only inside REGIST_MATMUL_OBJ, so it must get there too. The other vector core can keep it, from an Iterate until its End, and under ibShare both must call IterateAll.',
  );

const isTwin = (message: Message): message is Request => 'plan' in message && isAskedTwice(message.plan);

const isInTurn = (message: Message): message is Request =>
  'plan' in message && message.call === 'IterateAll' && takesTurns(message.plan);

/** Of two requests that should be for one product, the cube core carries out only the first core's. */
function checkTwins(block: Block, [first, second]: readonly Request[]): void {
  const differs = Object.keys(first.product ?? {}).find((part) => first.product![part] !== second?.product?.[part]);
  if (!differs || block.seating.type.vector === 1) return;
  const found = second?.product
    ? `${first.from.core.label} gives ${first.product![differs]} for ${differs}, and ${second.from.core.label} ${second.product[differs]}. Only the first is computed`
    : `${first.from.core.label} alone calls IterateAll here, which can hang a device`;
  block.core.at(first.site, () =>
    reportSetUp(block, 'twins', () => {
      return `With ibShare on both A and B, both vector cores must ask for the same product, but ${found}. For a product each, share one operand at most.`;
    }),
  );
}

class Server {
  hasWorked: boolean = false;
  readonly #block: Block;
  readonly #engines: Engine[] = [];
  /** Requests that have arrived, and have not had their turn. */
  readonly #backlog: Message[] = [];
  /** The vector core whose tile L0C holds. Until it has taken that, and can add no more to it, the other must wait. */
  #holder: Block | undefined;
  #clients: number;
  /** The vector core whose IterateAll comes next, where they take turns. */
  #turn = 0;

  constructor(block: Block) {
    this.#block = block;
    this.#clients = block.seating.type.vector;
  }

  get isDone(): boolean {
    return this.#clients === 0;
  }

  take(message: Message): void {
    this.#backlog.push(message);
    for (let next = this.#next(); next; next = this.#next()) {
      for (const each of next) this.#backlog.splice(this.#backlog.indexOf(each), 1);
      if (next.every(isTwin)) checkTwins(this.#block, next);
      for (const each of next) this.#serve(each);
    }
  }

  /** The oldest request that may go ahead. One that is asked twice waits for its twin, and both are served together. */
  #next(): Message[] | undefined {
    const heads = this.#backlog.filter(
      (message, at) => this.#backlog.findIndex(({ from }) => from === message.from) === at,
    );
    const isEarly = (message: Message): boolean =>
      isInTurn(message) && message.from.seat.sub !== this.#turn && this.#clients > 1;
    const single = heads.find(
      (message) => !isTwin(message) && !isEarly(message) && (this.#holder ?? message.from) === message.from,
    );
    if (single) return [single];
    if (heads.length === 0 || heads.length < this.#clients || !heads.every(isTwin)) return undefined;
    return heads.sort((x, y) => x.from.seat.sub - y.from.seat.sub);
  }

  #serve(message: Message): void {
    const { core } = this.#block;
    if (!('work' in message)) {
      if (this.#holder === message.from) for (const engine of this.#engines) engine?.release();
      this.#holder = undefined;
      this.#clients--;
      return;
    }
    core.at(message.site, () => {
      core.spend('Matmul', MATMUL_COSTS.request.value);
      if (isInTurn(message)) this.#passTurn(message);
      const asking = isAskedTwice(message.plan) || takesTurns(message.plan) ? undefined : message;
      onBehalfOf(this.#block, asking, () => perform(this.#engineFor(message), message.call, message.work));
    });
    this.hasWorked = true;
    this.#holder = this.#engines.some((engine) => engine?.held || engine?.isSumOpen) ? message.from : undefined;
  }

  #passTurn({ from }: Request): void {
    const { core, seating } = this.#block;
    if (from.seat.sub !== this.#turn)
      throw core.fault(
        'matmul-set-up',
        `IterateAll hangs on ${from.core.label}. With ibShare the two vector cores' calls are served in turn, from the first core's on, and the other has ended. Give both as many calls.`,
      );
    this.#turn = (this.#turn + 1) % seating.type.vector;
  }

  #engineFor({ object, plan }: Request): Engine {
    const known = this.#engines[object];
    if (known && JSON.stringify(known.plan) === JSON.stringify(plan)) return known;
    return (this.#engines[object] = new Engine(this.#block, plan));
  }
}

/** The cube core's part of REGIST_MATMUL_OBJ. It ends when its vector cores have. */
export function* serve(block: Block, usedCoreNum: number): Generator<unknown, void> {
  const { core, seat, seating, count } = block;
  const server = new Server(block);
  beginServing(block);
  const fix = 'Every vector core must get to REGIST_MATMUL_OBJ, even one that has no work: return only after it.';
  const wait = new Wait('REGIST_MATMUL_OBJ', REQUEST, Pipe.S, core.site, fix);
  while (!server.isDone) {
    yield wait;
    server.take(mailboxOf(block).shift()!);
  }
  if (server.hasWorked || count !== usedCoreNum || seat.group * seating.type.vector < usedCoreNum) return;
  reportSetUp(block, 'SetDim', () => {
    const idle = `The launch has usedCoreNum = ${count} blocks, but in a mixed kernel that counts vector cores, so ${core.label} gets no work`;
    return `${idle}. Give SetDim the number of vector cores, and launch half of usedCoreNum, rounded up.`;
  });
}
