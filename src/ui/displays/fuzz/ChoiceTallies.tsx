import type { ReactNode } from 'react';
import { PASSED, type FuzzDisplay } from '../../../analysis/schema/fuzz.ts';
import { formatCount } from '../../../analysis/words.ts';
import { ALARM } from '../parts/colours.ts';
import { Meter, Table } from '../parts/Table.tsx';

/** For each value of each list, how many of its cases failed. Runs that shrink are left out, since they seek failures. */
export function ChoiceTallies({ display: { parameters, outcomes, cases } }: { display: FuzzDisplay }): ReactNode {
  const rows = parameters.flatMap(({ name, choices = [], numbers }) => {
    const tallies = choices.map((choice, n) => ({ name: n === 0 ? name : '', choice, tried: 0, failed: 0 }));
    for (let run = 0; run < cases && tallies.length > 0; run++) {
      tallies[numbers[run]].tried++;
      if (outcomes[run] !== PASSED) tallies[numbers[run]].failed++;
    }
    return tallies;
  });
  return (
    rows.length > 0 && (
      <div>
        <Table
          label="Cases by each list's values"
          head={['Parameter', 'Value', ['Cases'], ['Failed'], { aside: 'The share that failed' }]}
          rows={rows}
          first={10}
          row={({ name, choice, tried, failed }, i) => (
            <tr key={i} className="d-tight">
              <td>{name}</td>
              <td>{choice}</td>
              <td className="num">{formatCount(tried)}</td>
              <td className="num" data-bad={failed > 0 || undefined}>
                {formatCount(failed)}
              </td>
              <td className="d-aside">
                <span className="d-gauge">
                  <Meter share={failed / tried} colour={ALARM} />
                </span>
              </td>
            </tr>
          )}
        />
      </div>
    )
  );
}
