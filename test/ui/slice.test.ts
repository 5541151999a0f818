import { expect, test } from 'vitest';
import { nameOf } from '../../src/ui/displays/timeline/slice.ts';
import { timelineOf } from '../analysis/runs.ts';

test.each([
  ['Wait', 'DeQue', 'Waiting in DeQue'],
  ['Barrier', 'fp_Gru_s', 'Waiting for other cores in fp_Gru_s'],
  ['Wait', 'The block before', 'Waiting (the block before)'],
  ['Barrier', 'Next pass', 'Waiting for other cores (next pass)'],
])('a slice of kind %s named %s reads "%s"', (kind, name, words) => {
  const timeline = timelineOf([{ S: [[0, 1, { kind, name }]] }]);
  expect(nameOf({ run: { timeline }, slices: timeline.slices, index: 0 })).toBe(words);
});
