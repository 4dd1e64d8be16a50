// Kattis protocol. The input file holds n and the secret number.
use std::{env, fs, io, process::exit};

const MOST_GUESSES: usize = 30;

fn play(n: u64, secret: u64) -> Result<(), String> {
    println!("{n}");
    // A line that is not even text counts as the end.
    let lines = io::stdin().lines().map_while(Result::ok);
    let mut guesses = lines.filter(|line| !line.trim().is_empty());
    for count in 1..=MOST_GUESSES {
        let line = guesses.next().ok_or("The guesses ended before the number was found.")?;
        let guess = line.trim().parse().ok().filter(|guess| (1..=n).contains(guess));
        let guess = guess.ok_or(format!("Guess {count} is not a number from 1 to {n}."))?;
        if guess == secret {
            println!("correct");
            return Ok(());
        }
        println!("{}", if guess < secret { "higher" } else { "lower" });
    }
    Err(format!("The number was not found in {MOST_GUESSES} guesses."))
}

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&args[1])?;
    let numbers: Vec<u64> = input.split_whitespace().flat_map(str::parse).collect();
    let (n, secret) = match numbers[..] {
        [n, secret] if (1..=n).contains(&secret) => (n, secret),
        _ => panic!("the input must be n, and a number from 1 to n"),
    };
    let Err(complaint) = play(n, secret) else { exit(42) };
    fs::write(format!("{}teammessage.txt", args[3]), complaint)?;
    fs::write(format!("{}judgemessage.txt", args[3]), format!("The number was {secret}."))?;
    exit(43)
}
