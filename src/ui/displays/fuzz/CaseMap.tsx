import { useId, useState, type ReactElement } from 'react';
import { PASSED, type FuzzDisplay, type FuzzParameter } from '../../../analysis/schema/fuzz.ts';
import { Chart } from '../chart/Chart.tsx';
import { tickCount, type Axis, type Series } from '../chart/drawing.ts';
import { valueScale } from '../chart/scales.ts';
import { useWidth } from '../parts/hooks.ts';
import { failureColour, outcomeName, PASS_COLOUR, valueText } from './marks.ts';

type Placed = Axis & { place(number: number): number };

/** A range this many times as long as its start is drawn by orders of magnitude, as its cases are spread. */
const WIDE = 100;
/** The chart draws a mark as an element of its own. Past this many, marks that would cover each other are drawn once. */
const MANY_RUNS = 1000;
const LONGEST_TICK = 8;

function axisOf({ name, min, max, step, choices }: FuzzParameter, count: number): Placed {
  if (choices) {
    const short = (text: string): string => (text.length > LONGEST_TICK ? `${text.slice(0, LONGEST_TICK - 1)}…` : text);
    const ticks = choices.map((choice, at) => ({ at, text: short(String(choice)) }));
    return { label: name, domain: [-0.5, choices.length - 0.5], ticks, place: (index) => index };
  }
  const isWide = max - min > WIDE * Math.max(step, min, -max);
  return { label: name, ...valueScale(min, max, { count, knee: isWide ? step : 0, integers: true, pad: 0.03 }) };
}

/** For a fuzz of one parameter, whose runs go in two lanes. */
function lanesOf({ outcomes }: FuzzDisplay): FuzzParameter {
  const numbers = Float64Array.from(outcomes, (outcome) => Number(outcome !== PASSED));
  return { name: '', min: 0, max: 1, step: 1, choices: ['Passed', 'Failed'], numbers };
}

function Pick(props: { label: string; names: string[]; value: string; onChange(name: string): void }): ReactElement {
  const id = useId();
  return (
    <span className="d-toggle">
      <label htmlFor={id}>{props.label}</label>
      <select id={id} value={props.value} onChange={({ target }) => props.onChange(target.value)}>
        {props.names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </span>
  );
}

/** Every run, along a range and one other parameter. */
export function CaseMap({ display }: { display: FuzzDisplay }): ReactElement {
  const size = useWidth();
  const [chosen, choose] = useState<{ across?: string; up?: string }>({});
  const { parameters, outcomes, failures } = display;
  const ranges = parameters.filter(({ choices }) => !choices);
  const across = ranges.find(({ name }) => name === chosen.across) ?? ranges[0];
  const others = [...ranges, ...parameters.filter(({ choices }) => choices)].filter((other) => other !== across);
  const up = others.find(({ name }) => name === chosen.up) ?? others[0] ?? lanesOf(display);
  const [x, y] = [axisOf(across, tickCount(size[1])), axisOf(up, 5)];

  const all = Array.from(outcomes, (outcome, run) => ({
    x: x.place(across.numbers[run]),
    // In a lane, failures lie above the passes, so that neither hides the other.
    y: y.place(up.numbers[run]) + (up.choices && others.length > 0 ? (outcome === PASSED ? -0.16 : 0.16) : 0),
    outcome: Math.min(outcome, failures.length),
    run,
  }));
  const cell = (at: number, { domain }: Axis, cells: number): number =>
    Math.round((cells * at) / (domain[1] - domain[0]));
  const spots = new Map(
    all.map((mark) => [
      all.length > MANY_RUNS ? `${cell(mark.x, x, 80)} ${cell(mark.y, y, 24)} ${mark.outcome}` : mark.run,
      mark,
    ]),
  );
  const marks = [...spots.values()].sort((a, b) => a.x - b.x);
  const series = [...new Set(marks.map(({ outcome }) => outcome))]
    .sort((a, b) => a - b)
    .map((outcome): Series => {
      const points = marks.filter((mark) => mark.outcome === outcome).map(({ x, y }) => ({ x, y }));
      const look =
        outcome === PASSED
          ? { colour: PASS_COLOUR, radius: 2 }
          : { colour: failureColour(outcome), radius: 3.5, symbol: 'cross' as const };
      return { kind: 'marks', name: outcomeName(display, outcome), points, ...look };
    });
  const height = up.choices ? Math.min(220, 20 + 34 * up.choices.length) : 220;

  return (
    <div className="d-section">
      <Chart
        label={`What passed and failed, along ${across.name}`}
        size={size}
        drawing={{ x, panels: [{ y, height, series }] }}
        readable={marks}
        tip={(i) => ({
          title: outcomeName(display, marks[i].outcome),
          rows: parameters.map((parameter) => ({
            name: parameter.name,
            value: valueText(parameter, parameter.numbers[marks[i].run]),
          })),
        })}
        controls={
          parameters.length > 2 && (
            <>
              {ranges.length > 1 && (
                <Pick
                  label="Across"
                  names={ranges.map(({ name }) => name)}
                  value={across.name}
                  onChange={(name) => choose({ ...chosen, across: name })}
                />
              )}
              <Pick
                label="Up"
                names={others.map(({ name }) => name)}
                value={up.name}
                onChange={(name) => choose({ ...chosen, up: name })}
              />
            </>
          )
        }
      />
    </div>
  );
}
