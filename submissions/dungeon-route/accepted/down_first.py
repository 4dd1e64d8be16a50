# Where both ways are equally good it goes down, so its routes often differ from the reference's.
class Solution:
    def bestRoute(self, dungeon):
        rows, columns = len(dungeon), len(dungeon[0])
        need = [[float("inf")] * (columns + 1) for _ in range(rows + 1)]
        need[rows][columns - 1] = 1
        for i in reversed(range(rows)):
            for j in reversed(range(columns)):
                need[i][j] = max(1, min(need[i + 1][j], need[i][j + 1]) - dungeon[i][j])
        route, i, j = "", 0, 0
        while len(route) < rows + columns - 2:
            if need[i + 1][j] <= need[i][j + 1]:
                route, i = route + "D", i + 1
            else:
                route, j = route + "R", j + 1
        return route
