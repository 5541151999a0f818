/**
 * Runs in the page. Milliseconds from the input until the frame after the last chart has been drawn. Recharts draws in
 * several steps, a frame apart, so the charts are done once a few frames have passed with no change to them.
 * The input is the first slider's move to `value`, or Run without one. With null it is left to the caller.
 */
export function timeRun(value) {
  const status = document.querySelector('[data-run-state]');
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  async function lastPaint() {
    let [last, hasChanged] = [0, true];
    const observer = new MutationObserver(() => (hasChanged = true));
    for (const figure of document.querySelectorAll('figure[data-display]')) {
      observer.observe(figure, { subtree: true, childList: true, attributes: true, characterData: true });
    }
    for (let quiet = 0; quiet < 4; quiet++) {
      await painted();
      if (hasChanged) [last, hasChanged, quiet] = [performance.now(), false, 0];
    }
    observer.disconnect();
    return last;
  }
  return new Promise((resolve, reject) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
      const { runState } = status.dataset;
      if (runState === 'running') return;
      observer.disconnect();
      if (runState !== 'done') reject(new Error(status.textContent));
      void lastPaint().then((end) => resolve(end - start));
    }).observe(status, { attributeFilter: ['data-run-state'] });

    if (value === null) return;
    if (value === undefined) return document.querySelector('button.primary').click();
    const slider = document.querySelector('input[type=range]');
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(slider, value);
    slider.dispatchEvent(new Event('input', { bubbles: true }));
  });
}
