// The other side of `headers/kernelscope/answers.h`.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { ofAllGroups } from '../calls/index.ts';

type Answer = number | boolean | Readonly<Record<string, number | boolean>>;

const FUNCTIONS = new Map(Object.entries({ ...ofAllGroups('exported'), ...ofAllGroups('answers') }));

export const ANSWER_CALLS: Calls = {
  'library.answer'(name: string, field: string | undefined, ...args: unknown[]) {
    const answer = (FUNCTIONS.get(name) as (...args: unknown[]) => Answer)(...args);
    return typeof answer === 'object' ? (answer[field!] ?? 0) : answer;
  },
};
