//! Named streams of random numbers.

use xxhash_rust::xxh3::xxh3_128_with_seed;

/// The generator that every seeded part takes.
pub type Rng = rand_pcg::Pcg64Mcg;

/// The generator for one purpose under one seed. It depends on nothing else, so threads and the
/// order of work cannot change what it gives.
pub fn stream(seed: u64, purpose: &[&str]) -> Rng {
    let chain = |hash: u128, word: &&str| {
        xxh3_128_with_seed(word.as_bytes(), hash as u64) ^ hash.rotate_left(64)
    };
    Rng::new(purpose.iter().fold(xxh3_128_with_seed(&seed.to_le_bytes(), 0), chain))
}
