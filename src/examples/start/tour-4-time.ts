// %% [markdown]
// # Tour 4: why is a core idle?
// `timeline` shows what each pipe of each core did. With one
// buffer, copying and computing mostly take turns; with two,
// they overlap.

// %%
import { randn, timeline } from 'kernelscope';
import { elementwise, Exp, Mul, Muls } from 'kernelscope/ascendc';

const x = randn(65536, 'float16');

const bell = (bufferNum: number) =>
  elementwise(
    { device: 'atlas-a2', numBlocks: 2, tileLength: 4096, bufferNum },
    [x],
    (dst, src, count) => {
      Mul(dst, src, src, count);
      Muls(dst, dst, -0.5, count);
      Exp(dst, dst, count);
    },
  );

timeline({ 'one buffer': bell(1), 'two buffers': bell(2) });

// %% [markdown]
// The figures beside the source are each line's share of the
// cycles.
//
// **Try it.** Put the cursor on the `Exp` line to light up its
// slices, and click a slice to find its line. Then pin the
// timeline and double `tileLength`: the pinned runs stay, so you
// see what the edit gained.
//
// Next: [your own data](#example=tour-5-data)
