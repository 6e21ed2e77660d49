//! Some of the rows of a table.

use crate::{Bits, Columns};

impl Bits {
    /// Whether each item passes `test`, in a loop that the compiler vectorises.
    #[inline]
    pub fn passing<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Self {
        /// Multiplying by this gathers the low bits of eight bytes in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let word = |items: &[T]| {
            let mut passes = [0; 64];
            passes.iter_mut().zip(items).for_each(|(passes, &item)| *passes = u8::from(test(item)));
            let eights = passes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
            eights.rfold(0, |word, eight| word << 8 | eight.wrapping_mul(GATHER) >> 56)
        };
        // With a length that is known, the loop over a whole word unrolls.
        let (whole, rest) = items.as_chunks::<64>();
        let mut words = Vec::with_capacity(whole.len() + 1);
        words.extend(whole.iter().map(|items| word(items)));
        words.push(word(rest));
        Self::from_words(words, items.len())
    }

    /// The bits at `places`, in that order.
    pub fn gather(&self, places: &[usize]) -> Self {
        Self::passing(places, |place| self.get(place))
    }

    /// The bits at the places where `mask` is 1, in order.
    pub fn select(&self, mask: &Bits) -> Self {
        if mask.count_ones() == self.len() { self.clone() } else { Plan::new(mask).apply(self) }
    }
}

impl Columns {
    /// The rows in which `mask` is 1, in order. It is fastest if that keeps or drops whole words.
    pub fn select(&self, mask: &Bits) -> Self {
        let plan = Plan::new(mask);
        Self::new(self.iter().map(|column| plan.apply(column)).collect(), plan.len)
    }
}

/// How to close the gaps that a mask leaves, by "compress" of Warren's *Hacker's Delight*.
struct Plan<'a> {
    mask: &'a Bits,
    len: usize,
    /// For each word that is kept in part, the bits that move down by 1, 2, 4... places.
    moves: Vec<[u64; 6]>,
    /// The bits that are kept of each word.
    counts: Vec<u8>,
}

impl<'a> Plan<'a> {
    fn new(mask: &'a Bits) -> Self {
        let moves = |&(mut kept): &u64| {
            let mut gaps = !kept << 1;
            std::array::from_fn(|step| {
                let odd_gaps = (0..6).fold(gaps, |parity, shift| parity ^ parity << (1 << shift));
                let moving = odd_gaps & kept;
                (kept, gaps) = (kept ^ moving | moving >> (1 << step), gaps & !odd_gaps);
                moving
            })
        };
        let partial = mask.words().iter().filter(|&&word| word != 0 && word != u64::MAX);
        let counts = mask.words().iter().map(|word| word.count_ones() as u8).collect();
        Self { mask, len: mask.count_ones(), moves: partial.map(moves).collect(), counts }
    }

    fn apply(&self, bits: &Bits) -> Bits {
        assert_eq!(bits.len(), self.mask.len());
        let (mut words, mut len) = (vec![0; self.len / 64 + 2], 0);
        let mut moves = self.moves.iter();
        for ((word, mask), &count) in bits.words().iter().zip(self.mask.words()).zip(&self.counts) {
            let mut kept = word & mask;
            if let Some(moves) = (count % 64 != 0).then(|| moves.next()).flatten() {
                for (step, moving) in moves.iter().enumerate() {
                    kept = kept & !moving | (kept & moving) >> (1 << step);
                }
            }
            let shifted = u128::from(kept) << (len % 64);
            words[len / 64] |= shifted as u64;
            words[len / 64 + 1] = (shifted >> 64) as u64;
            len += usize::from(count);
        }
        Bits::from_words(words, len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selection_agrees_with_a_filter() {
        let bits: Bits = (0..500u32).map(|i| i.count_ones() % 2 == 1).collect();
        let masks: [fn(usize) -> bool; 4] =
            [|_| true, |_| false, |i| i % 5 != 2, |i| i < 3 || i / 64 % 3 == 1];
        for keep in masks {
            let expected: Bits = (0..500).filter(|&i| keep(i)).map(|i| bits.get(i)).collect();
            assert_eq!(bits.select(&(0..500).map(keep).collect()), expected);
        }
    }
}
