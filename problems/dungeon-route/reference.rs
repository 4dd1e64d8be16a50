// need[i][j] is the least health with which the knight can enter room (i, j) and still finish.
// From each room, a best route goes on to the neighbour that needs less.
impl Solution {
    pub fn best_route(dungeon: Vec<Vec<i32>>) -> String {
        let (rows, columns) = (dungeon.len(), dungeon[0].len());
        let mut need = vec![vec![i32::MAX; columns + 1]; rows + 1];
        need[rows][columns - 1] = 1;
        for i in (0..rows).rev() {
            for j in (0..columns).rev() {
                need[i][j] = (need[i + 1][j].min(need[i][j + 1]) - dungeon[i][j]).max(1);
            }
        }
        let (mut i, mut j, mut route) = (0, 0, String::new());
        while (i + 1, j + 1) != (rows, columns) {
            if need[i][j + 1] <= need[i + 1][j] {
                j += 1;
                route.push('R');
            } else {
                i += 1;
                route.push('D');
            }
        }
        route
    }
}
