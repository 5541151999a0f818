import { useState, type ReactElement } from 'react';
import type { Block, ShowDisplay } from '../../../analysis/schema/values.ts';
import { formatCount } from '../../../analysis/words.ts';
import type { FloatType } from '../../../numeric/dtype.ts';
import { formatValue } from '../../../numeric/format.ts';
import { BitView } from '../explain/BitView.tsx';
import { Caption } from '../parts/Caption.tsx';
import { Choice } from '../parts/Choice.tsx';
import { TextTable } from '../parts/Table.tsx';
import { Bytes } from './Bytes.tsx';
import { Fractals } from './Fractals.tsx';
import { Graph } from './Graph.tsx';
import { RunSummary } from './RunSummary.tsx';
import { Segments } from './Segments.tsx';
import { TensorGrid } from './TensorGrid.tsx';
import './show.css';

const FLOAT_TYPES = (['float16', 'bfloat16', 'float32', 'float64'] as const).map((value) => ({ value, text: value }));

function NumberView({ value }: { value: number }): ReactElement {
  const [dtype, setDType] = useState<FloatType>('float32');
  const text = formatValue(value, 'float64');
  return (
    <div className="d-section">
      <span className="d-number">{text}</span>
      <details>
        <summary>Bits</summary>
        <div className="d-section">
          <div className="d-bar">
            <Choice label="Rounded to" options={FLOAT_TYPES} value={dtype} onChange={setDType} />
          </div>
          <BitView text={text} dtype={dtype} />
        </div>
      </details>
    </div>
  );
}

function BlockView({ block }: { block: Block }): ReactElement {
  switch (block.kind) {
    case 'number':
      return <NumberView value={block.value} />;
    case 'table':
      return (
        <div className="d-section">
          <TextTable label="Values" {...block} />
          {block.rowCount > block.rows.length && (
            <p className="d-hint">
              The first {block.rows.length} of {formatCount(block.rowCount)} rows.
            </p>
          )}
        </div>
      );
    case 'tensor':
      return <TensorGrid tensor={block} />;
    case 'run':
      return <RunSummary run={block} />;
    case 'graph':
      return <Graph graph={block} />;
    case 'segments':
      return <Segments picture={block} />;
    case 'fractals':
      return <Fractals picture={block} />;
    case 'bytes':
      return <Bytes picture={block} />;
  }
}

export default function ShowView({ display: { title, entries } }: { display: ShowDisplay }): ReactElement {
  return (
    <>
      {title && <Caption title={title} />}
      <div className="d-outline">
        {entries.map(({ depth, key, text, blocks }, i) => (
          <div key={i} style={{ marginLeft: 16 * depth }} data-blocks={blocks.length > 0 || undefined}>
            {key !== undefined && <code className="d-key">{key}</code>}
            {text && (
              <span className={key === undefined && entries.length === 1 ? 'd-text' : 'd-text d-code'}>{text}</span>
            )}
            {blocks.map((block, n) => (
              <BlockView key={n} block={block} />
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
