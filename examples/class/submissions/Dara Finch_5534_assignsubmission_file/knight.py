def calculateMinimumHP(dungeon):
    total = {}
    for i, row in enumerate(dungeon):
        for j, room in enumerate(row):
            ways_in = [total[p] for p in ((i - 1, j), (i, j - 1)) if p in total]
            total[i, j] = room + max(ways_in, default=0)
    richest = total[len(dungeon) - 1, len(dungeon[0]) - 1]
    return 1 if richest >= 0 else 1 - richest
