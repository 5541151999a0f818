import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

/** The browser that tests and benchmarks drive: $CHROMIUM, or the first one on PATH. Undefined if there is none. */
export const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));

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
