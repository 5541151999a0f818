"""Prints the milliseconds that NumPy takes for Gelu's thirteen steps on 2^20 normally distributed halves, in place and with no checks."""
import statistics
import time

import numpy as np

x = np.random.default_rng(0).standard_normal(2**20).astype(np.float16)
a, b, result = (np.empty_like(x) for _ in range(3))
half = np.float16


def gelu():
    np.multiply(x, x, out=a)
    np.multiply(x, a, out=a)
    np.multiply(a, half(0.044715), out=a)
    np.add(x, a, out=a)
    np.multiply(a, half(1.5957691216057308), out=a)
    np.minimum(a, half(0), out=b)
    np.exp(b, out=b)
    np.abs(a, out=a)
    np.multiply(a, half(-1), out=a)
    np.exp(a, out=a)
    np.add(a, half(1), out=a)
    np.divide(x, a, out=a)
    np.multiply(a, b, out=result)


def timed():
    start = time.perf_counter()
    gelu()
    return 1000 * (time.perf_counter() - start)


print(statistics.median(timed() for _ in range(15)), np.__version__)
