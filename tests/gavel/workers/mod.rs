//! `gavel serve --queue` and `gavel worker`, with a real `nats-server` on loopback.

#[macro_use]
mod cluster;

mod access;
mod failures;
mod problems;
mod sharing;
