// Decides which block runs. Each runs to its end before the next starts, unless it has to wait for another. Then as many
// may be under way together as the device holds, and they take turns.
import { residentBlocks } from '../configuration.ts';
import type { Grid } from './grid.ts';
import { gridHang } from './hang.ts';
import { PollingBudget } from './polling-budget.ts';
import { Seat, type Pause } from './seat.ts';

/** With more blocks that poll, giving them a turn after each other block would take too long. */
const MOST_EAGER = 8;

export class Dispatcher {
  readonly #grid: Grid;
  readonly #sharedBytes: number;
  readonly #resident: number;
  readonly #budget: PollingBudget;
  readonly #seats: Seat[] = [];
  readonly #free: Seat[] = [];
  /** How many blocks under way have paused for each reason, and how many have ended. */
  readonly #paused: Record<Pause, number> = { ended: 0, polls: 0, 'gives way': 0, grid: 0 };
  #started = 0;
  /** The block that ran last, if it has not ended. It is left only when another is to run. */
  #running: Seat | undefined;

  constructor(grid: Grid, sharedBytes: number) {
    const { configuration } = grid;
    this.#grid = grid;
    this.#sharedBytes = sharedBytes;
    this.#resident = residentBlocks(configuration, sharedBytes) * configuration.profile.sms.value;
    this.#budget = new PollingBudget(!grid.reversed);
  }

  run(): void {
    const { blocks } = this.#grid.configuration;
    const paused = this.#paused;
    // Blocks often wait in a chain, each for its neighbour. Going up and down in turn ends one in either direction at once.
    for (let isDownward = !this.#grid.reversed; ; isDownward = !isDownward) {
      this.#fillSeats();
      if (paused.ended === blocks) return;
      if (paused.grid === blocks) {
        this.#grid.order.syncGrid();
        this.#budget.progress++;
        this.#giveTurns('grid', false);
      } else if (paused.polls + paused['gives way'] > 0 && this.#budget.endRound()) {
        this.#giveTurns('polls', isDownward);
        this.#giveTurns('gives way', false);
      } else {
        const waiting = this.#seats.filter(({ pause }) => pause !== 'ended');
        const counts = { started: this.#started, resident: this.#resident, tries: this.#budget.idleRounds };
        throw gridHang(this.#grid, waiting, counts);
      }
    }
  }

  #fillSeats(): void {
    const { blocks } = this.#grid.configuration;
    while (this.#started < blocks && this.#started - this.#paused.ended < this.#resident) {
      const seat = this.#free.pop() ?? this.#addSeat();
      this.#running?.leave();
      seat.start(this.#started++);
      this.#advance(seat);
      // A block that goes on as early as it can shows whether it has waited for too little.
      if (seat.pause === 'ended' && this.#paused.polls > 0 && this.#paused.polls <= MOST_EAGER)
        this.#giveTurns('polls', false);
    }
  }

  #addSeat(): Seat {
    const seat = new Seat(this.#grid, this.#budget, this.#seats.length);
    this.#seats.push(seat);
    return seat;
  }

  #giveTurns(pause: Pause, isDownward: boolean): void {
    const seats = this.#seats;
    for (let nth = 0; nth < seats.length; nth++) {
      const seat = seats[isDownward ? seats.length - 1 - nth : nth];
      if (seat.pause !== pause) continue;
      if (seat !== this.#running) {
        this.#running?.leave();
        seat.resume();
        this.#budget.spendOnSwitch(this.#sharedBytes);
      }
      this.#paused[pause]--;
      this.#advance(seat);
    }
  }

  #advance(seat: Seat): void {
    const pause = seat.advance(this.#paused.polls > 0);
    this.#paused[pause]++;
    this.#running = pause === 'ended' ? undefined : seat;
    if (pause === 'ended') this.#free.push(seat);
  }
}
