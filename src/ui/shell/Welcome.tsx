import type { ReactNode } from 'react';
import { DEFAULT_EXAMPLE } from '../../examples/index.ts';
import { chooseFiles, chooseFolder } from '../files/choose.ts';
import { useNotebook } from '../state/notebook.ts';

/** Says what the playground is for, over the notebook that a newcomer gets. */
export function Welcome(): ReactNode {
  return (
    useNotebook(({ example }) => example?.id === DEFAULT_EXAMPLE) && (
      <p className="welcome">
        <b>Write kernel calls in TypeScript, or bring your Ascend C or CUDA as it is.</b> Drop{' '}
        <button className="link" onClick={chooseFiles}>
          a source file
        </button>{' '}
        or{' '}
        <button className="link" onClick={chooseFolder}>
          an operator project
        </button>{' '}
        on this page. It runs on a simulated device, and nothing is uploaded.
      </p>
    )
  );
}
