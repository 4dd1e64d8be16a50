"""Prints one input. Its arguments are the `args` of a case, and then a seed."""

import random
import sys

count, seed = map(int, sys.argv[1:])
random.seed(seed)
print(count)
print(*(random.randint(-1000, 1000) for _ in range(count)))
