// Which display of a later run is the one that was pinned. It is the one of its kind with the same title, if only one
// has that. Otherwise it is the one made by the same call, whose line is followed through edits. Where that leaves a
// doubt the pin is on no display, since a comparison with the wrong one would report a change that never happened.
import type { Display } from '../../analysis/display.ts';
import { lineIn } from './lines.ts';
import type { OutputOf } from './outputs.ts';

type Shown = OutputOf<'display'>;

export interface Pin {
  /** The result that is kept. */
  display: Display;
  /** The display on the page that it is compared with. */
  on?: Shown;
  /** The display as an earlier run had it, and that run's displays of the same kind. Later runs are matched to these. */
  known: Shown;
  peers: readonly Shown[];
  /** A whole run has gone without it. From then on a line that only resembles its call is another call. */
  wasAbsent?: boolean;
}

/** How far the latest run got. */
export type Extent = 'running' | 'cut short' | 'whole';

const titleOf = ({ event }: Shown): string | undefined => event.display.title;
const callOf = ({ notebook, event }: Shown): string | undefined => notebook.source.split('\n')[event.line! - 1]?.trim();

/** What a display shows, apart from line numbers and bulk data. */
const contentOf = ({ event }: Shown): string =>
  JSON.stringify(event.display, (key, value) => (key === 'line' || ArrayBuffer.isView(value) ? undefined : value));

/** The one display of `after` that shares a trait with `known`, if `known` was the only one of `before` to have it. */
function alike(
  known: Shown,
  before: readonly Shown[],
  after: readonly Shown[],
  traitOf: (shown: Shown) => unknown,
): Shown | undefined {
  if (after.length === 0) return undefined;
  const trait = traitOf(known);
  const [old, found] = [before, after].map((all) => all.filter((shown) => traitOf(shown) === trait));
  return trait !== undefined && old.length === 1 && found.length === 1 ? found[0] : undefined;
}

/** Picks among the displays that one line made. */
function amongSiblings(known: Shown, before: Shown[], after: Shown[], mayGrow: boolean): Shown | undefined {
  const sameCount = mayGrow ? after.length <= before.length : after.length === before.length;
  const sameTurn = sameCount ? after.at(before.indexOf(known)) : undefined;
  const byTitle = alike(known, before, after, titleOf);
  if (byTitle) return byTitle;
  // A title may quote a control's value, so a new one means another display only if the source has changed too.
  if (sameTurn && (before.length === 1 || sameTurn.notebook.source === known.notebook.source)) {
    const isAnothers =
      before.some((other) => titleOf(other) === titleOf(sameTurn)) && titleOf(sameTurn) !== titleOf(known);
    return isAnothers ? undefined : sameTurn;
  }
  const sameTitle = after.filter((shown) => titleOf(shown) === titleOf(known));
  const byContent = alike(known, before, sameTitle, contentOf);
  if (byContent || !sameTurn || !sameTitle.includes(sameTurn)) return byContent;
  // If its turn now shows what a sibling showed, the turns have shifted.
  return (alike(sameTurn, after, before, contentOf) ?? known) === known ? sameTurn : undefined;
}

/** The displays from new lines that could be the pinned call, once that has been edited, as well as `edited` could. */
function rivalsOf(edited: Shown, { known, peers }: Pin, candidates: readonly Shown[]): Shown[] {
  const oldLines = new Set(peers.map(({ notebook, event }) => lineIn(edited.notebook, notebook, event)));
  const keepsTitle = (shown: Shown): boolean => titleOf(shown) === titleOf(known);
  return candidates.filter((shown) => !oldLines.has(shown.event.line) && (keepsTitle(shown) || !keepsTitle(edited)));
}

/** `candidates` are one run's displays of the pin's kind. */
function match(pin: Pin, candidates: readonly Shown[], mayGrow: boolean): Shown | undefined {
  const { known, peers, wasAbsent } = pin;
  const { source } = candidates[0].notebook;
  const namesake = alike(known, peers, candidates, titleOf);
  // In an unchanged source the line is the surer guide, since a control can give one display another's title.
  if (namesake && source !== known.notebook.source) return namesake;
  const line = lineIn(candidates[0].notebook, known.notebook, known.event);
  const fromLine = candidates.filter(
    (shown) => shown.event.line === line && (!wasAbsent || callOf(shown) === callOf(known)),
  );
  const siblings = peers.filter(({ event }) => event.line === known.event.line);
  const found = amongSiblings(known, siblings, fromLine, mayGrow) ?? namesake;
  // An edited line is found by its likeness, which cannot tell it from a similar line that came with the same edit.
  const rivals = found && callOf(found) !== callOf(known) ? rivalsOf(found, pin, candidates) : [];
  return found && rivals.length > 0 ? alike(known, peers, [found, ...rivals], contentOf) : found;
}

const peersOf = (shown: Shown, displays: readonly Shown[]): Shown[] =>
  displays.filter(({ run, event }) => run === shown.run && event.display.kind === shown.event.display.kind);

export function createPin(display: Display, on: Shown, displays: readonly Shown[]): Pin {
  return { display, on, known: on, peers: peersOf(on, displays) };
}

/** Nothing says which of two equal lines is the copy, until one of them is edited. */
function hasTwin(shown: Shown, peers: readonly Shown[]): boolean {
  return peers.some((other) => other.event.line !== shown.event.line && callOf(other) === callOf(shown));
}

function follow(pin: Pin, displays: readonly Shown[], run: number, extent: Extent): Pin {
  const candidates = displays.filter((shown) => shown.run === run && shown.event.display.kind === pin.display.kind);
  const isPlaced = pin.known.run === run && pin.on === pin.known;
  const found = isPlaced ? pin.on : candidates.length > 0 ? match(pin, candidates, extent === 'running') : undefined;
  if (extent !== 'whole') {
    // The display of an earlier run keeps the pin for as long as it is on the page.
    return { ...pin, on: found ?? displays.find((shown) => shown === pin.on && shown.run !== run) };
  }
  if (!found) return { ...pin, on: undefined, wasAbsent: true };
  const isNewTwin = hasTwin(found, candidates) && !hasTwin(pin.known, pin.peers) && !isPlaced;
  return isNewTwin ? { ...pin, on: found } : createPin(pin.display, found, displays);
}

/** Puts each pin on its display. `displays` are all those on the page, and `run` is the latest run. */
export function followPins(pins: readonly Pin[], displays: readonly Shown[], run: number, extent: Extent): Pin[] {
  const followed = pins.map((pin) => follow(pin, displays, run, extent));
  // A display has one pin at most, and the newest has the best claim.
  return followed.map((pin, n) =>
    followed.findLastIndex(({ on }) => on === pin.on) === n ? pin : { ...pin, on: undefined },
  );
}
