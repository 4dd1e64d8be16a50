// Kattis protocol. Walks both routes, and accepts one that needs no more than the expected one.
use std::{env, fs, io, process::exit};

/// `route` is a JSON string.
fn need(dungeon: &[Vec<i32>], route: &str) -> Result<i32, String> {
    let route = route.trim();
    let (mut i, mut j) = (0, 0);
    let (mut health, mut lowest) = (dungeon[0][0], dungeon[0][0]);
    for (step, letter) in (1..).zip(route[1..route.len() - 1].chars()) {
        match letter {
            'R' => j += 1,
            'D' => i += 1,
            _ => return Err(format!("Move {step} is neither R nor D.")),
        }
        let room = dungeon.get(i).and_then(|row| row.get(j));
        health += room.ok_or(format!("Move {step} leaves the dungeon."))?;
        lowest = lowest.min(health);
    }
    if (i + 1, j + 1) != (dungeon.len(), dungeon[0].len()) {
        return Err("The route ends before it reaches the princess.".to_owned());
    }
    Ok((1 - lowest).max(1))
}

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().collect();
    let numbers = |row: &str| row.split(['[', ']', ',', '\n']).flat_map(str::parse).collect();
    let input = fs::read_to_string(&args[1])?;
    let dungeon: Vec<Vec<i32>> = input.split("],").map(numbers).collect();
    let best = need(&dungeon, &fs::read_to_string(&args[2])?).expect("the expected route");
    let complaint = match need(&dungeon, &io::read_to_string(io::stdin())?) {
        Ok(own) if own == best => exit(42),
        Ok(own) if own < best => panic!("this route needs {own}, and the expected one {best}"),
        Ok(own) => {
            fs::write(format!("{}judgemessage.txt", args[3]), format!("The best needs {best}."))?;
            format!("This route needs {own} health, and another needs less.")
        }
        Err(complaint) => complaint,
    };
    fs::write(format!("{}teammessage.txt", args[3]), complaint)?;
    exit(43)
}
