// CI has all that any test needs, so a test that is skipped there is a test that nobody runs.

/** Lists the skipped tests, if there are any, and says whether the run fails for them. */
export function failsForSkipped(names) {
  if (names.length === 0) return false;
  console.error(['CI must run every test, and these were skipped:', ...names].join('\n  '));
  return true;
}
