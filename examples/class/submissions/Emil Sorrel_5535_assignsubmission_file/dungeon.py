class Solution:
    def calculateMinimumHP(self, dungeon):
        return max(1, 1 - sum(dungeon[0]))
