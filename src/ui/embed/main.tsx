// The entry of embed.html. An embed is a guest: it uses no storage, takes no focus and leaves the history alone.
import '../theme.css';
import { createRoot } from 'react-dom/client';
import { loadFonts } from '../fonts.ts';
import { holdSpare, startRunner } from '../state/runner.ts';
import { setTheme } from '../state/theme.ts';
import { Embed } from './Embed.tsx';
import { connectToHost, OPTIONS } from './host.ts';

setTheme(OPTIONS.theme);
loadFonts(false);

// A page may have many embeds, so each holds a spare worker only once the reader has turned to it.
let used = false;
for (const type of ['pointerdown', 'focusin']) {
  addEventListener(type, () => ((used = true), holdSpare()), { once: true, capture: true });
}
startRunner({ runsOnEdit: () => true, runsOnOpen: () => true, keepsSpare: () => used, isGuest: true });

const root = document.getElementById('root')!;
connectToHost(root);
createRoot(root).render(<Embed />);
