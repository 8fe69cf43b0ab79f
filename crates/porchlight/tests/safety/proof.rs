//! The size and the seed of the proofs.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// `size`, times `PORCHLIGHT_PROOF_SCALE`.
pub fn scaled(size: u32) -> u32 {
    size * std::env::var("PORCHLIGHT_PROOF_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Tests the same `cases` values on every run, and reports the simplest it can find that fails.
pub fn for_all<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 100, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let passed = runner.run(&values, |value| {
        test(value);
        Ok(())
    });
    passed.unwrap_or_else(|failure| panic!("{failure}"));
}
