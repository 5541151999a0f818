import { useMemo, type ReactElement } from 'react';
import type { FuzzFailure } from '../../../analysis/schema/fuzz.ts';
import { ErrorMessage, Finding } from '../../notebook/Problem.tsx';
import { CopyField } from '../../sharing/CopyField.tsx';
import { CompareView } from '../compare/CompareView.tsx';
import { PageContext, usePage, type DisplayContext } from '../context.ts';
import { Notes } from '../parts/Caption.tsx';
import ShowView from '../show/ShowView.tsx';

/** The smallest case of one kind of failure. `index` is its place among the display's failures. */
export function FailurePanel(props: { failure: FuzzFailure; index: number; isDraft: boolean }): ReactElement {
  const { failure, index, isDraft } = props;
  const { label, message, extent, notes, reproduction, thrown, findings, comparison, tiling } = failure;
  const page = usePage();
  const inner = useMemo(
    (): DisplayContext => ({
      ...page,
      requestDetail: (request) => page.requestDetail({ ...request, failure: index }),
      pinned: undefined,
      pin: undefined,
    }),
    [page, index],
  );
  const isToldBelow =
    thrown || findings.some(({ severity }) => severity === 'error') || comparison?.comparison.passed === false;
  return (
    <div className="d-section d-fuzz-failure">
      <p>
        <strong>
          Smallest case {isDraft ? 'so far' : 'found'}: <code>{label}</code>
        </strong>
        <br />
        <span className="muted">{extent}</span>
      </p>
      <Notes notes={notes} />
      <CopyField label="To run it again" text={reproduction} />
      {!isToldBelow && (
        <p className="d-verdict" data-tone="bad">
          {message}
        </p>
      )}
      {thrown && <ErrorMessage event={thrown} ran={page.ran} alert={false} />}
      {findings.map((finding, n) => (
        <Finding key={n} diagnostic={finding} ran={page.ran} />
      ))}
      {tiling && (
        <details>
          <summary>Its tiling</summary>
          <ShowView display={tiling} />
        </details>
      )}
      {comparison && (
        <PageContext value={inner}>
          <figure className="display">
            <CompareView display={comparison} />
          </figure>
        </PageContext>
      )}
    </div>
  );
}
