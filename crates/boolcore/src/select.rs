//! Some of the rows of a table.

use crate::{Bits, Columns, kernels};

impl Bits {
    /// The bits at the places where `mask` is 1, in order. It is fastest where the mask keeps or
    /// drops whole words.
    pub fn select(&self, mask: &Bits) -> Self {
        assert_eq!(self.len(), mask.len());
        let mut words = vec![0; mask.count_ones() / 64 + 2];
        let mut len = 0;
        for (&word, &mask) in self.words().iter().zip(mask.words()) {
            let gather = |kept, (to, from): (usize, usize)| kept | (word >> from & 1) << to;
            let kept = match mask {
                u64::MAX => word,
                _ => kernels::ones_of([mask]).enumerate().fold(0, gather),
            };
            let shifted = u128::from(kept) << (len % 64);
            words[len / 64] |= shifted as u64;
            words[len / 64 + 1] = (shifted >> 64) as u64;
            len += mask.count_ones() as usize;
        }
        Self::from_words(words, len)
    }
}

impl Columns {
    /// The rows in which `mask` is 1, in order.
    pub fn select(&self, mask: &Bits) -> Self {
        Self::new(self.iter().map(|column| column.select(mask)).collect(), mask.count_ones())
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
