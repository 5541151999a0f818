import { useEffect, useState } from 'react';
import { notifyOfFailedDownload } from '../state/notices.ts';

/** Code that is downloaded once it is wanted. Undefined until it has arrived. Keep `fetch` the same between renders. */
export function useFetched<Module extends object>(fetch: () => Promise<Module>, isWanted: boolean): Module | undefined {
  const [module, setModule] = useState<Module>();
  useEffect(() => {
    if (isWanted) fetch().then(setModule, notifyOfFailedDownload);
  }, [fetch, isWanted]);
  return module;
}
