// How long threads may poll with nothing happening before the grid is said to hang. A loop may give up after so many tries,
// and nothing shows whether it will, so they get about a second. That is counted in work, to be the same on every machine.

/** In units of about one lane's try. */
const BUDGET = 2 ** 24;
const COSTS = { warp: 12, meeting: 256, block: 32, sharedByte: 1 / 256 };
/** A block may take a round to give way and another to reach its loop again. */
const LEAST_ROUNDS = 4;

export class PollingBudget {
  /** Rises whenever memory changes, a thread ends or the grid passes a barrier. */
  progress: number = 0;
  /** Rounds in a row without progress. */
  idleRounds: number = 0;
  readonly #limit: number;
  #spent = 0;
  #progressBefore = 0;

  /** A run that is not `generous` gives up after a few rounds. */
  constructor(generous: boolean) {
    this.#limit = generous ? BUDGET : 0;
  }

  spendOnPoll(lanes: number): void {
    this.#spent += COSTS.warp + lanes;
  }

  spendOnMeeting(): void {
    this.#spent += COSTS.meeting;
  }

  spendOnSwitch(sharedBytes: number): void {
    this.#spent += COSTS.block + Math.ceil(sharedBytes * COSTS.sharedByte);
  }

  /** Call it when every block under way has had a turn. It says whether to go on. */
  endRound(): boolean {
    if (this.progress === this.#progressBefore) return ++this.idleRounds < LEAST_ROUNDS || this.#spent < this.#limit;
    this.#progressBefore = this.progress;
    this.#spent = this.idleRounds = 0;
    return true;
  }
}
