"""Prints the multiply-adds a second of NumPy's float16 matmul, on 128 of the rows of a 1024³ product."""
import statistics
import time

import numpy as np

random = np.random.default_rng(1)
a, b = (random.standard_normal(shape).astype(np.float16) for shape in [(128, 1024), (1024, 1024)])


def timed():
    start = time.perf_counter()
    a @ b
    return time.perf_counter() - start


print(128 * 1024**2 / statistics.median(timed() for _ in range(3)), np.__version__)
