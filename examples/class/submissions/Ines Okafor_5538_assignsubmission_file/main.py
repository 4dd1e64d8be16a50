import sys

m, n, *rooms = map(int, sys.stdin.read().split())
least = [10**9] * (m * n + n)
for at in reversed(range(m * n)):
    onward = [least[at + n]]
    if (at + 1) % n:
        onward.append(least[at + 1])
    wanted = 1 if at == m * n - 1 else min(onward)
    least[at] = max(wanted - rooms[at], 1)
print(least[0])
