def f(a, b, c, d, e, l, t):
    return [[1.0]]
