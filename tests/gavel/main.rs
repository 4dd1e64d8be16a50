//! Tests that drive the `gavel` binary, with real compilers.

#[macro_use]
mod support;

mod bundled;

mod check;

mod checking;

mod class;

mod grading;

mod hunt;

mod judging;

mod kattis;

mod languages;

mod practice;

mod released;

mod reports;

mod readme;

mod sandbox;

mod server;

mod speed;

mod workers;
