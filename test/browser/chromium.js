import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = (process.env.PATH ?? '').split(delimiter);
const firstOnPath = (...names) => folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);

/** The browser that benchmarks drive: $CHROMIUM, or the first one on PATH. Undefined if there is none. */
export const executablePath =
  process.env.CHROMIUM ?? firstOnPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable');

/** Tests prefer Chromium's headless shell, which has the same engine and opens a page a quarter sooner. */
export const testedPath = process.env.CHROMIUM ?? firstOnPath('chromium-headless-shell') ?? executablePath;

/** Even a headless Chromium loads web pages of its own for each window's toolbar, which cost about as much as ours. */
const WINDOW_DRESSING = [
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];

/** Chromium heeds only the last --disable-features, so ours repeats what Playwright's turns off. */
const OFF_IN_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
];

export const launchOptions = {
  executablePath,
  args: ['--disable-gpu', '--disable-quic', `--disable-features=${[...WINDOW_DRESSING, ...OFF_IN_PLAYWRIGHT]}`],
};
