// Arguments: n and a seed. Prints n and a secret number.
fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().unwrap()).collect();
    let scrambled = args[1].wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 24;
    println!("{} {}", args[0], scrambled % args[0] + 1);
}
