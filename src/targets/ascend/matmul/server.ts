// How a group's vector cores have its cube core work for them. Each request is a flag to the cube core, with the work
// left in a mailbox, and each reply is a flag back.
import { Wait } from '../../../machine/flags.ts';
import type { Site } from '../../../machine/site.ts';
import type { Block } from '../block.ts';
import type { Seating } from '../kernel-type.ts';
import { Pipe } from '../pipes.ts';
import type { Work } from './base.ts';
import { reportSetUp } from './checks.ts';
import { MATMUL_COSTS } from './costs.ts';
import { Engine } from './engine.ts';
import { perform } from './impl.ts';
import type { Plan } from './job.ts';

interface Request {
  readonly from: Block;
  readonly site: Site;
  readonly call: string;
  /** The object's place in REGIST_MATMUL_OBJ. */
  readonly object: number;
  readonly plan: Plan;
  readonly work: Work;
}

/** The vector core's kernel has ended. */
type Farewell = Pick<Request, 'from'>;

const REQUEST = 'matmul request';
const MAILBOXES = new WeakMap<Seating, (Request | Farewell)[][]>();

function mailboxOf({ seating, seat }: Block): (Request | Farewell)[] {
  const boxes = MAILBOXES.get(seating) ?? MAILBOXES.set(seating, []).get(seating)!;
  return (boxes[seat.group] ??= []);
}

/** A request is copied to global memory, and so follows the vector core's earlier copies out. */
function send(block: Block, name: string, message: Request | Farewell): void {
  const { core, seating, seat } = block;
  mailboxOf(block).push(message);
  core.spend('Matmul', MATMUL_COSTS.request.value);
  const flag = { name, id: REQUEST, group: core.index, count: 1, receivers: seating.agentsOf('cube', seat.group) };
  core.machine.flags.send(core, Pipe.MTE3, flag, MATMUL_COSTS.requestLatency.value);
}

export function request(from: Block, call: string, object: number, plan: Plan, work: Work): void {
  send(from, call, { from, site: from.core.site, call, object, plan, work });
}

export const takeLeave = (from: Block): void => send(from, 'The end of the kernel', { from });

/** Tells a vector core, once the cube core's writes so far have ended. */
export function reply({ core }: Block, to: Block, call: string, object: number): void {
  const flag = { name: call, id: `matmul reply ${object}`, group: to.core.index, count: 1, receivers: [to.core.index] };
  core.machine.flags.send(core, Pipe.FIX, flag, MATMUL_COSTS.replyLatency.value);
}

export const replyWait = ({ core }: Block, call: string, object: number): Wait =>
  new Wait(
    call,
    `matmul reply ${object}`,
    Pipe.S,
    core.site,
    'The cube core answers only inside REGIST_MATMUL_OBJ, so it must get there too.',
  );

/** With ibShare on both operands the two vector cores ask for the same product. */
export const isAskedTwice = ({ types }: Plan): boolean => types.a.ibShare && types.b.ibShare;

class Server {
  hasWorked: boolean = false;
  readonly #block: Block;
  readonly #engines: Engine[] = [];
  /** Requests that have arrived, and have not had their turn. */
  readonly #backlog: (Request | Farewell)[] = [];
  /** The vector core whose tile L0C holds. Until it has taken that, the other must wait. */
  #holder: Block | undefined;
  #clients: number;

  constructor(block: Block) {
    this.#block = block;
    this.#clients = block.seating.type.vector;
  }

  get isDone(): boolean {
    return this.#clients === 0;
  }

  take(message: Request | Farewell): void {
    this.#backlog.push(message);
    for (let next = this.#next(); next; next = this.#next()) {
      for (const each of next) this.#backlog.splice(this.#backlog.indexOf(each), 1);
      for (const each of next) this.#serve(each);
    }
  }

  /** The oldest request that may go ahead. One that is asked twice waits for its twin, and both are served together. */
  #next(): (Request | Farewell)[] | undefined {
    const heads = this.#backlog.filter(
      (message, at) => this.#backlog.findIndex(({ from }) => from === message.from) === at,
    );
    const isTwin = (message: Request | Farewell): boolean => 'plan' in message && isAskedTwice(message.plan);
    const single = heads.find((message) => !isTwin(message) && (this.#holder ?? message.from) === message.from);
    if (single) return [single];
    if (heads.length === 0 || heads.length < this.#clients || !heads.every(isTwin)) return undefined;
    return heads.sort((x, y) => x.from.seat.sub - y.from.seat.sub);
  }

  #serve(message: Request | Farewell): void {
    const { core } = this.#block;
    if (!('work' in message)) {
      if (this.#holder === message.from) for (const engine of this.#engines) engine?.release();
      this.#holder = undefined;
      this.#clients--;
      return;
    }
    core.at(message.site, () => {
      core.spend('Matmul', MATMUL_COSTS.request.value);
      perform(this.#engineFor(message), message.call, message.work);
    });
    this.hasWorked = true;
    this.#holder = this.#engines.some((engine) => engine?.held) ? message.from : undefined;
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
