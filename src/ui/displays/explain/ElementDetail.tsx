import type { ReactElement } from 'react';
import type { Detail } from '../../../analysis/display.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { errorText } from '../compare/tables.tsx';
import { Figures } from '../parts/Table.tsx';
import { BitView } from './BitView.tsx';
import { Steps } from './Steps.tsx';

export default function ElementDetail(props: {
  detail: Extract<Detail, { kind: 'element' }>;
  dtype: DType;
}): ReactElement {
  const { element, explanation, unexplained } = props.detail;
  const result = { text: element.actual, dtype: props.dtype };
  return (
    <>
      <Figures
        items={[
          ...(element.x === undefined ? [] : [{ name: 'x', value: element.x }]),
          { name: 'Output', value: element.shown.actual, isBad: element.nonFinite },
          { name: 'Reference', value: element.shown.expected },
          { name: 'ULP', value: errorText(element.ulp) },
          { name: 'Absolute', value: errorText(element.abs) },
          ...(element.writer === undefined ? [] : [{ name: 'Written by', value: element.writer }]),
        ]}
      />
      {explanation ? (
        <Steps explanation={explanation} result={result} />
      ) : (
        <>
          <BitView {...result} />
          <p className="d-hint">{unexplained}</p>
        </>
      )}
    </>
  );
}
