class Solution:
    def calculateMinimumHP(self, grid):
        # My own idea: go backwards.
        h, w = len(grid), len(grid[0])
        hp = [[0] * w for _ in range(h)]
        for y in range(h - 1, -1, -1):
            for x in range(w - 1, -1, -1):
                if y == h - 1 and x == w - 1:
                    nxt = 1
                elif y == h - 1:
                    nxt = hp[y][x + 1]
                elif x == w - 1:
                    nxt = hp[y + 1][x]
                else:
                    nxt = min(hp[y + 1][x], hp[y][x + 1])
                hp[y][x] = max(1, nxt - grid[y][x])
        return hp[0][0]
