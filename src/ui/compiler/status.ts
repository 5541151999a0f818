import type { ReactElement } from 'react';
import { create } from 'zustand';

/**
 * What the running notebook is waiting for: a few words for the toolbar, and a box above the results. The rest of this
 * folder, which fills it in, is downloaded only when a notebook compiles.
 */
export const useCompilerStatus = create<{ label?: string; panel?: ReactElement }>(() => ({}));
