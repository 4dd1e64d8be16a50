class Solution:
    def calculateMinimumHP(self, dungeon):
        rows, columns = len(dungeon), len(dungeon[0])
        need = [[0] * columns for _ in range(rows)]
        for r in range(rows - 1, -1, -1):
            for c in range(columns - 1, -1, -1):
                if r == rows - 1 and c == columns - 1:
                    after = 1
                elif r == rows - 1:
                    after = need[r][c + 1]
                elif c == columns - 1:
                    after = need[r + 1][c]
                else:
                    after = min(need[r + 1][c], need[r][c + 1])
                need[r][c] = max(1, after - dungeon[r][c])
        return need[0][0]
