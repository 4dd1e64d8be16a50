use gavel_model::Bounds;
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use std::collections::HashMap;

/// Takes only raw words from the library, since its ways of seeding and of reducing to a range
/// may change between versions.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(words: [u64; 3]) -> Self {
        let mut key = [0; 32];
        key[..24].copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Random(ChaCha8Rng::from_seed(key))
    }

    /// Uniform in `0..=last`, by Lemire's multiply and reject.
    pub fn up_to(&mut self, last: u64) -> u64 {
        let Some(count) = last.checked_add(1) else {
            return self.0.next_u64();
        };
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(count);
            let fraction = product as u64;
            if fraction >= count || fraction >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }

    pub fn length(&mut self, Bounds { min, max }: Bounds<usize>) -> usize {
        min + self.up_to((max - min) as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.up_to(choices.len() as u64 - 1) as usize]
    }

    /// The first `count` numbers of a shuffle of `0..=last`, which is too long to write out.
    pub fn distinct_up_to(&mut self, last: u64, count: usize) -> Vec<u64> {
        let mut moved = HashMap::with_capacity(count);
        let draw = |front: u64| {
            let chosen = front + self.up_to(last - front);
            let displaced = moved.get(&front).copied().unwrap_or(front);
            moved.insert(chosen, displaced).unwrap_or(chosen)
        };
        (0..count as u64).map(draw).collect()
    }
}
