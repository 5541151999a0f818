import type { ReactElement } from 'react';
import type { ExplainDisplay } from '../../../analysis/schema/explain.ts';
import { formatPosition } from '../../../analysis/words.ts';
import { Caption } from '../parts/Caption.tsx';
import { Steps } from './Steps.tsx';

export default function ExplainView({ display }: { display: ExplainDisplay }): ReactElement {
  const { title, index, shape, value, dtype, device, explanation } = display;
  const position = formatPosition(index, shape);
  return (
    <>
      <Caption
        title={title ?? `How element ${position} became ${value}`}
        detail={[...(title ? [`element ${position}`] : []), dtype, device].join(' · ')}
      />
      <Steps explanation={explanation} result={{ text: value, dtype }} />
    </>
  );
}
