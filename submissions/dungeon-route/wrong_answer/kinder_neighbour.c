// Looks only one room ahead.
char* bestRoute(int** dungeon, int dungeonSize, int* dungeonColSize) {
    int rows = dungeonSize, columns = dungeonColSize[0], i = 0, j = 0;
    char* route = calloc(rows + columns, 1);
    while (i + j < rows + columns - 2) {
        int down = j + 1 == columns || (i + 1 < rows && dungeon[i + 1][j] > dungeon[i][j + 1]);
        route[i + j] = down ? 'D' : 'R';
        if (down) i++; else j++;
    }
    return route;
}
