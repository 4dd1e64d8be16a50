class Solution:
    def calculateMinimumHP(self, dungeon)
        health = 1
        for row in dungeon:
            health -= min(row)
        return health
