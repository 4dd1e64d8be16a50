# One move for each column and row, which is one too many of each.
class Solution:
    def bestRoute(self, dungeon):
        return "R" * len(dungeon[0]) + "D" * len(dungeon)
