// Settles the number's 30 bits from the highest down.
fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let n: u32 = lines.next().unwrap().parse().unwrap();
    let mut below = 0;
    for bit in (0..30).rev() {
        let guess = below | 1 << bit;
        if guess <= n {
            println!("{guess}");
            match lines.next().unwrap().as_str() {
                "higher" => below = guess,
                "correct" => return,
                _ => {}
            }
        }
    }
}
