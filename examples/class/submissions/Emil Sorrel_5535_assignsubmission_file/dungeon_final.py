class Solution:
    def calculateMinimumHP(self, dungeon):
        line = [float("inf")] * len(dungeon[0])
        line[-1] = 1
        while dungeon:
            right = float("inf")
            for k, room in reversed(list(enumerate(dungeon.pop()))):
                right = line[k] = max(min(line[k], right) - room, 1)
        return line[0]
