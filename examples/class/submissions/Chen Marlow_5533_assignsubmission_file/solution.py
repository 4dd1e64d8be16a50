from itertools import accumulate


class Solution:
    def calculateMinimumHP(self, dungeon):
        best = list(accumulate(dungeon[0]))
        for row in dungeon[1:]:
            best[0] += row[0]
            for j in range(1, len(row)):
                best[j] = max(best[j], best[j - 1]) + row[j]
        return max(1, 1 - best[-1])
