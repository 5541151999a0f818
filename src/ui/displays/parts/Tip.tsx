import type { ReactElement, ReactNode } from 'react';
import { DefaultTooltipContent } from 'recharts';

export interface TipContent {
  title: string;
  rows: readonly { name: string; value: string; colour?: string }[];
}

export function tipText({ title, rows }: TipContent): string {
  return [title, ...rows.map(({ name, value }) => `${name} ${value}`)].join(', ');
}

/** Recharts sets these inline, where the stylesheet cannot reach them. */
const TIP_STYLE = {
  padding: '6px 10px',
  border: '1px solid var(--border)',
  backgroundColor: 'var(--surface)',
  whiteSpace: 'normal',
};
const TIP_ROW_STYLE = { display: 'flex', paddingTop: 0, paddingBottom: 0 };

/** Recharts' tooltip box. A row's colour goes to its swatch. */
export function TipBody({ tip }: { tip?: TipContent }): ReactNode {
  return (
    tip && (
      <DefaultTooltipContent
        wrapperClassName={tip.rows.some((row) => row.colour) ? 'd-tip d-swatches' : 'd-tip'}
        label={tip.title}
        payload={tip.rows.map(({ name, value, colour }) => ({ name, value, color: colour, graphicalItemId: name }))}
        separator=""
        contentStyle={TIP_STYLE}
        itemStyle={TIP_ROW_STYLE}
      />
    )
  );
}

/** For the heat map and the timeline: a tooltip beside the point (x, y) of a box, on whichever sides have more room. */
export function Tip(props: { x: number; y: number; width: number; height: number; content: TipContent }): ReactElement {
  const { x, y, width, height, content } = props;
  const across = x > width / 2 ? { right: width - x + 12 } : { left: x + 12 };
  const down = y > height / 2 ? { bottom: height - y + 8 } : { top: y + 8 };
  return (
    <div className="d-tip-place" style={{ ...across, ...down }} aria-hidden>
      <TipBody tip={content} />
    </div>
  );
}

type Shape = 'box' | 'line' | 'hatch';

export function Swatch({ colour, shape = 'box' }: { colour: string; shape?: Shape }): ReactElement {
  return <i className="d-swatch" data-shape={shape} style={{ color: colour }} />;
}

export interface LegendItem {
  name: string;
  colour: string;
  shape?: Shape;
  title?: string;
}

/** For the heat map and the timeline, which Recharts does not draw. */
export function Legend({ items }: { items: readonly LegendItem[] }): ReactElement {
  return (
    <ul className="d-legend">
      {items.map((item, i) => (
        <li key={i} title={item.title}>
          <Swatch colour={item.colour} shape={item.shape} />
          {item.name}
        </li>
      ))}
    </ul>
  );
}
