// Finds the least health that gets through, then traces back the healthiest way to each room.
fn healths(dungeon: &[Vec<i32>], start: i32) -> Vec<Vec<i32>> {
    let mut health = vec![vec![0; dungeon[0].len() + 1]; dungeon.len() + 1];
    health[0][1] = start;
    for (i, row) in dungeon.iter().enumerate() {
        for (j, room) in row.iter().enumerate() {
            let before = health[i][j + 1].max(health[i + 1][j]);
            health[i + 1][j + 1] = if before > 0 { (before + room).max(0) } else { 0 };
        }
    }
    health
}

impl Solution {
    pub fn best_route(dungeon: Vec<Vec<i32>>) -> String {
        let (mut i, mut j) = (dungeon.len(), dungeon[0].len());
        let (mut dies, mut lives) = (0, 400_000);
        while lives - dies > 1 {
            let middle = (dies + lives) / 2;
            if healths(&dungeon, middle)[i][j] > 0 { lives = middle } else { dies = middle }
        }
        let (health, mut moves) = (healths(&dungeon, lives), Vec::new());
        while (i, j) != (1, 1) {
            let from_above = health[i - 1][j] > health[i][j - 1];
            moves.push(if from_above { 'D' } else { 'R' });
            if from_above { i -= 1 } else { j -= 1 }
        }
        moves.iter().rev().collect()
    }
}
