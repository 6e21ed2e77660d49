//! The loops over packed words. Each picks the best instructions of the processor at run time,
//! and gives the same result on all of them.

/// Compiles a function for AVX-512 with its population count, for AVX2, for SSE4 and for the
/// plain target. The crate that uses it needs `multiversion`.
#[macro_export]
macro_rules! dispatched {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx512vpopcntdq+avx2+bmi1+bmi2+popcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt",
            "x86_64+sse4.2+popcnt",
        ))]
        $function
    )*};
}

dispatched! {
    /// The number of ones in `a`.
    pub fn count_ones(a: &[u64]) -> usize {
        a.iter().map(|a| a.count_ones() as usize).sum()
    }

    /// The number of ones in `a & b`.
    pub fn count_and(a: &[u64], b: &[u64]) -> usize {
        a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    /// Adds to each count the number of ones that its word shares with `mask`.
    pub fn add_counts_and(counts: &mut [u32], words: &[u64], mask: u64) {
        counts.iter_mut().zip(words).for_each(|(count, word)| *count += (word & mask).count_ones());
    }

    /// The number of ones in `a ^ b`.
    pub fn count_xor(a: &[u64], b: &[u64]) -> usize {
        a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones() as usize).sum()
    }

    /// Swaps bit `j` of word `i` with bit `i` of word `j`.
    pub fn transpose(block: &mut [u64; 64]) {
        swap_quadrants::<32>(block, 0x0000_0000_ffff_ffff);
        swap_quadrants::<16>(block, 0x0000_ffff_0000_ffff);
        swap_quadrants::<8>(block, 0x00ff_00ff_00ff_00ff);
        swap_quadrants::<4>(block, 0x0f0f_0f0f_0f0f_0f0f);
        swap_quadrants::<2>(block, 0x3333_3333_3333_3333);
        swap_quadrants::<1>(block, 0x5555_5555_5555_5555);
    }
}

/// Swaps the two off-diagonal quadrants of every square of side `2 * HALF` on the grid.
#[inline(always)]
fn swap_quadrants<const HALF: usize>(block: &mut [u64; 64], low_halves: u64) {
    for square in block.chunks_exact_mut(2 * HALF) {
        let (upper, lower) = square.split_at_mut(HALF);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let moved = (*upper >> HALF ^ *lower) & low_halves;
            *upper ^= moved << HALF;
            *lower ^= moved;
        }
    }
}

/// The indices of the ones in a run of words, in order.
pub fn ones_of(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(index, mut word)| {
        (0..word.count_ones()).map(move |_| {
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            64 * index + bit
        })
    })
}
