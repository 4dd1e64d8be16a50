//! Small programs that try what the sandbox forbids, or need what it must allow. Each is bounded
//! even if no guard works, and aims only at what its test has set up.

/// Makes a test of each function for both kinds of user.
macro_rules! for_each_user {
    ($($test:ident),+ $(,)?) => {
        mod as_root {
            $(#[test]
            #[ignore = "needs root"]
            fn $test() {
                if let Some(stage) = crate::sandbox::stage::Stage::of_root() {
                    super::$test(&stage);
                }
            })+
        }
        mod as_ordinary_user {
            $(#[test]
            fn $test() {
                super::$test(&crate::sandbox::stage::Stage::of_ordinary_user());
            })+
        }
    };
}

mod building;
mod isolation;
mod kills;
pub mod levels;
mod lifetime;
mod limits;
mod measuring;
mod mounts;
mod stage;
mod surroundings;
