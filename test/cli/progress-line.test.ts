import { expect, it } from 'vitest';
import { ProgressLine } from '../../src/cli/progress-line.ts';

function written(terminal, label, total = 6) {
  let text = '';
  const line = new ProgressLine({ ...terminal, write: (more) => (text += more) });
  line.show({ label, done: 1, total });
  line.erase();
  line.erase();
  return text;
}

it('a terminal gets one line that fits, and has it erased once', () => {
  expect(written({ isTTY: true, columns: 80 }, 'two\nlines')).toBe('\r\x1b[Ktwo lines: 1 of 6\r\x1b[K');
  expect(written({ isTTY: true, columns: 14 }, 'a long sweep')).toBe('\r\x1b[Ksweep: 1 of 6\r\x1b[K');
});

it('a large count has its thousands marked', () => {
  expect(written({ isTTY: true, columns: 80 }, 'Events', 4e6)).toContain('Events: 1 of 4,000,000');
});

it('a pipe gets no progress', () => {
  expect(written({ isTTY: undefined }, 'sweep')).toBe('');
});
