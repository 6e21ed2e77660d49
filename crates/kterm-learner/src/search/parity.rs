//! Searches for parities of columns, whose parts say nothing about the label one at a time.

use boolcore::{Bits, Literal, kernels};
use oracles::Control;

use super::climber::{Candidate, Climber};
use super::code::Tally;
use super::kernels::PackedColumns;
use crate::threads;

/// A few rows of one cell, by column.
pub(super) struct Block {
    pub(super) columns: Vec<Vec<u64>>,
    pub(super) labels: Vec<u64>,
    pub(super) all: Vec<u64>,
    pub(super) rows: usize,
}

impl Climber<'_> {
    /// Looks in the worst cell for a parity of columns, and adds its columns as terms. It leaves
    /// out each method that would take more than `allowance` work.
    pub(super) fn add_parity(&self, now: &mut Candidate, allowance: u64) -> bool {
        let Some((cell, tally)) = self.worst_cell(now) else { return false };
        let (vars, old) = (self.stage.vars(), now.parts.clone());
        let affords = |work: usize| {
            let is_cheap = work as u64 <= allowance && !self.control.should_stop();
            self.spend(if is_cheap { work } else { 0 });
            is_cheap
        };
        let mut offer = |columns: Vec<usize>| {
            let parts = columns.iter().map(|&var| self.part(vec![Literal::new(var, true)].into()));
            self.try_move(now, old.iter().cloned().chain(parts).collect())
        };
        // Each row more than there are columns halves the chance of a solution by luck.
        let spare_rows = self.tuning().surprise_bits as usize;
        let square = vars.saturating_mul(vars);
        if tally.rows() >= vars + spare_rows && affords(square.saturating_mul(vars / 32 + 20)) {
            let most =
                (vars + spare_rows).saturating_sub(tally.errors()).max(vars / 2 + spare_rows);
            if solve(&self.block(&cell, most), self.control).is_some_and(&mut offer) {
                return true;
            }
        }
        let each = tally.errors().min(self.tuning().parity_screened_of_each);
        let pairs_work = square.saturating_mul(each / 64 + 12);
        if !affords(pairs_work) {
            return false;
        }
        let block = self.block(&cell, each);
        let packed = block.packed();
        offer(block.best_pair(&packed, &block.labels, 0).1)
            || affords(pairs_work.saturating_mul(vars / 3))
                && offer(block.best_triple(&packed, self.control))
    }

    /// The cell whose labels take the most bits, if it is mixed enough to hide a parity.
    fn worst_cell(&self, now: &Candidate) -> Option<(Vec<u64>, Tally)> {
        let mut worst = (Vec::new(), Tally::default());
        self.each_cell(&now.parts, &mut |_, rows| {
            let tally = self.stage.tally(rows);
            if tally.bits() > worst.1.bits() {
                worst = (rows.to_vec(), tally);
            }
        });
        let fewer = worst.1.errors();
        (fewer > 0 && 5 * fewer >= worst.1.rows()).then_some(worst)
    }

    /// The first rows of `cell`, at most `most` of each label.
    pub(super) fn block(&self, cell: &[u64], most: usize) -> Block {
        let (positives, negatives) = self.stage.by_label(cell);
        let first = |words: &[u64], base: usize| {
            kernels::ones_of(words.to_vec()).map(move |row| (base + row) as u32).take(most)
        };
        let mut rows = Vec::from_iter(first(positives, 0));
        let labels = Bits::ones(rows.len());
        rows.extend(first(negatives, 64 * positives.len()));
        let tiles = self.stage.regrouped(&Vec::from_iter(rows.chunks(64)));
        let column = |var| tiles.band_of(var).iter().map(|tile| tile.0[var % 64]).collect();
        self.spend(rows.len() * self.stage.vars() / 2);
        Block {
            columns: (0..self.stage.vars()).map(column).collect(),
            labels: Bits::from_words(labels.words().to_vec(), rows.len()).words().to_vec(),
            all: Bits::ones(rows.len()).words().to_vec(),
            rows: rows.len(),
        }
    }
}

/// Columns whose XOR is the label or its negation, by Gaussian elimination.
fn solve(block: &Block, control: &Control) -> Option<Vec<usize>> {
    let (words, vars) = (block.all.len(), block.columns.len());
    let mut basis: Vec<(usize, Vec<u64>)> = Vec::new();
    for (index, column) in block.columns.iter().chain([&block.all, &block.labels]).enumerate() {
        control.check().ok()?;
        // After the rows comes a bit for each column that has gone into this vector.
        let mut vector = column.clone();
        vector.resize(words + (index + 1).div_ceil(64), 0);
        vector[words + index / 64] = 1 << (index % 64);
        for (pivot, earlier) in &basis {
            if vector[pivot / 64] >> (pivot % 64) & 1 == 1 {
                vector.iter_mut().zip(earlier).for_each(|(word, earlier)| *word ^= earlier);
            }
        }
        let pivot = kernels::ones_of(vector[..words].iter().copied()).next();
        match pivot {
            Some(pivot) => basis.push((pivot, vector)),
            None if index == vars + 1 => {
                return Some(
                    kernels::ones_of(vector.split_off(words)).filter(|&v| v < vars).collect(),
                );
            }
            None => {}
        }
    }
    None
}

impl Block {
    pub(super) fn packed(&self) -> PackedColumns {
        PackedColumns::new(self.columns.iter().map(Vec::as_slice), self.all.len())
    }

    /// Agreements less disagreements, for vectors at this distance.
    pub(super) fn correlation(&self, distance: usize) -> i32 {
        self.rows as i32 - 2 * distance as i32
    }

    /// The two columns from `first` on whose XOR correlates most with `target`.
    fn best_pair(&self, packed: &PackedColumns, target: &[u64], first: usize) -> (i32, Vec<usize>) {
        let mut best = (-1, Vec::new());
        packed.each_distance(target, first, |one, distances| {
            let strength = |distance: &u32| self.correlation(*distance as usize).abs();
            let top = distances.iter().map(strength).fold(-1, i32::max);
            if top > best.0 {
                let other = distances.iter().take_while(|d| strength(d) != top).count();
                best = (top, vec![one, one + 1 + other]);
            }
        });
        best
    }

    fn best_triple(&self, packed: &PackedColumns, control: &Control) -> Vec<usize> {
        let vars = self.columns.len();
        let triples = threads::map(vars, vars.pow(3) * self.all.len() / 4, |var| {
            let target =
                Vec::from_iter(self.labels.iter().zip(&self.columns[var]).map(|(a, b)| a ^ b));
            let (strength, pair) =
                self.best_pair(packed, &target, if control.should_stop() { vars } else { var + 1 });
            (strength, [vec![var], pair].concat())
        });
        triples.into_iter().max().map(|best| best.1).unwrap_or_default()
    }
}
