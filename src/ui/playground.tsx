// The entry of index.html.
import './theme.css';
import { createRoot } from 'react-dom/client';
import * as v from 'valibot';
import { loadFonts } from './fonts.ts';
import { sandboxFrame } from './sandbox/pool.ts';
import { askOpenerForFiles } from './sharing/handover.ts';
import { Playground } from './shell/Playground.tsx';
import { startNavigation } from './state/navigation.ts';
import { unchangedExample, useNotebook } from './state/notebook.ts';
import { useResults } from './state/results.ts';
import { run, startRunner } from './state/runner.ts';
import { setTheme } from './state/theme.ts';
import { readLocal, writeLocal } from './storage/local.ts';
import { usePreferences } from './storage/preferences.ts';
import { neverEnded, noteRun } from './storage/unfinished.ts';

setTheme(usePreferences.getState().theme);
usePreferences.subscribe(({ theme }) => setTheme(theme));
loadFonts(readLocal('visited', v.literal(true)) ?? false);
writeLocal('visited', true);

sandboxFrame();
startRunner({
  runsOnEdit: () => usePreferences.getState().runOnEdit,
  runsOnOpen: () => !!unchangedExample(useNotebook.getState()) || !neverEnded(useNotebook.getState().source),
  keepsSpare: () => true,
  onRun: noteRun,
});
usePreferences.subscribe(({ runOnEdit }, before) => {
  if (runOnEdit && !before.runOnEdit && useResults.getState().changed) run();
});
void startNavigation().then(askOpenerForFiles);

createRoot(document.getElementById('root')!).render(<Playground />);
