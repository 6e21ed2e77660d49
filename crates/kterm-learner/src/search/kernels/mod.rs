//! The loops over packed words that only the search needs. Each picks the best instructions of the
//! processor at run time, and gives the same result on all of them.

mod distances;
mod scan;
#[cfg(test)]
mod tests;
mod tiles;

pub(super) use distances::PackedColumns;
pub(super) use scan::{Gains, STRIP, Scan, ScanCell};
pub(super) use tiles::{Selection, Tile, Tiles};

boolcore::dispatched! {
    /// Sets `out` to `a & (b ^ flip)`, and says whether it has a one.
    pub(super) fn and_into(out: &mut [u64], a: &[u64], b: &[u64], flip: u64) -> bool {
        let mut any = 0;
        for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
            *out = a & (b ^ flip);
            any |= *out;
        }
        any != 0
    }

    /// Adds `a` and `b` to `sum` in each bit position, and returns the carries.
    pub(super) fn full_add(sum: &mut [u64], a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut carries = vec![0; sum.len()];
        for (((sum, carry), a), b) in sum.iter_mut().zip(&mut carries).zip(a).zip(b) {
            (*sum, *carry) = (*sum ^ a ^ b, a & b | *sum & (a ^ b));
        }
        carries
    }
}
