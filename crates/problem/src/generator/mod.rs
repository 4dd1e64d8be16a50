//! Draws values that meet constraints.
//!
//! Problems record only a seed, so what a seed gives must never change: not the random stream,
//! not the order of draws, not the defaults.

mod domain;
mod random;
mod recipe;
#[cfg(test)]
mod tests;
mod varied;

pub use recipe::Recipe;
pub use varied::{draw_varied, program_seed};

use gavel_model::Value;
use random::Random;

/// The arguments of case number `index` of a seed. Each has a stream of its own, so neither
/// more cases nor a change to one parameter disturbs the rest.
pub fn draw_arguments(recipes: &[Recipe], seed: u64, index: u64) -> Vec<Value> {
    let draw =
        |(recipe, position): (&Recipe, u64)| recipe.draw(&mut Random::new([seed, index, position]));
    recipes.iter().zip(0..).map(draw).collect()
}
