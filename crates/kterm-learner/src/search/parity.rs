//! Searches for parities, whose parts say nothing about the label one at a time.

use boolcore::kernels::{self, PackedColumns};
use boolcore::{Bits, Literal, Term};
use rustc_hash::FxHashSet;

use super::climber::{Candidate, Climber};
use super::code::Tally;
use super::grow::Best;
use super::threads;

/// A cell is searched if it has this many rows of each label.
const FEWEST_OF_EACH: usize = 16;

/// A system with this many more rows than columns is solvable by chance once in a million.
const SPARE_ROWS: usize = 20;

/// The rows of each label on which pairs and triples are screened.
const SCREENED_OF_EACH: usize = 1024;

/// The rows of each label that the beam over parities of terms takes.
const BEAM_ROWS_OF_EACH: usize = 16_384;

/// Each term of two literals doubles the correlation, so this depth suffices wherever the first
/// can be ranked at all.
const BEAM_DEPTH: usize = 5;

/// As many positive as negative rows of one cell, so that a constant has no correlation.
struct Block {
    columns: Vec<Vec<u64>>,
    labels: Vec<u64>,
    all: Vec<u64>,
    rows: usize,
}

impl Climber<'_> {
    /// Looks in the worst cell for a parity of columns, and adds its columns as terms. It leaves
    /// out each method that would take more than `allowance` work.
    pub(super) fn add_parity(&self, now: &mut Candidate, allowance: u64) -> bool {
        let Some((cell, tally)) = self.worst_cell(now) else { return false };
        let (vars, old) = (self.stage.vars(), now.parts.clone());
        let affords = |work: usize| {
            let is_cheap = work as u64 <= allowance && !self.options.is_late();
            self.spend(if is_cheap { work } else { 0 });
            is_cheap
        };
        let mut offer = |columns: Vec<usize>| {
            let parts = columns.iter().map(|&var| self.part(vec![Literal::new(var, true)].into()));
            self.try_move(now, old.iter().cloned().chain(parts).collect())
        };
        let square = vars.saturating_mul(vars);
        if tally.rows() >= vars + SPARE_ROWS && affords(square.saturating_mul(vars / 32 + 20)) {
            let most =
                (vars + SPARE_ROWS).saturating_sub(tally.errors()).max(vars / 2 + SPARE_ROWS);
            if solve(&self.block(&cell, most)).is_some_and(&mut offer) {
                return true;
            }
        }
        let each = tally.errors().min(SCREENED_OF_EACH);
        let pairs_work = square.saturating_mul(each / 64 + 12);
        if !affords(pairs_work) {
            return false;
        }
        let block = self.block(&cell, each);
        let packed = block.packed();
        offer(block.best_pair(&packed, &block.labels, 0).1)
            || affords(pairs_work.saturating_mul(vars / 3))
                && offer(block.best_triple(&packed, &|| self.options.is_late()))
    }

    /// Looks in the worst cell for a parity of terms of two literals, with a beam over whole
    /// parities that takes about `allowance` work, and adds those terms.
    pub(super) fn add_parity_of_pairs(&self, now: &mut Candidate, allowance: u64) -> bool {
        let Some((cell, tally)) = self.worst_cell(now) else { return false };
        let each = tally.errors().min(BEAM_ROWS_OF_EACH);
        let node_work = self.stage.vars().pow(2).saturating_mul(each / 180 + 12) + 20_000;
        let width = usize::try_from(allowance).unwrap_or(usize::MAX) / node_work / (BEAM_DEPTH - 1);
        if width == 0 || self.options.max_term_len < 2 {
            return false;
        }
        let (block, old) = (self.block(&cell, each), now.parts.clone());
        let (packed, mut beam, mut moved) = (block.packed(), vec![Vec::new()], false);
        for _ in 0..BEAM_DEPTH {
            self.spend(beam.len() * node_work);
            beam = block.deepen(&packed, &beam, width, &|| self.options.is_late());
            let Some(best) = beam.first() else { break };
            let parts = best.iter().map(|pair| self.part(pair.iter().copied().collect()));
            moved = self.try_move(now, old.iter().cloned().chain(parts).collect());
            if moved {
                break;
            }
        }
        moved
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
        (fewer >= FEWEST_OF_EACH && 5 * fewer >= worst.1.rows()).then_some(worst)
    }

    /// The first rows of `cell`, at most `most` of each label.
    fn block(&self, cell: &[u64], most: usize) -> Block {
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
fn solve(block: &Block) -> Option<Vec<usize>> {
    let (words, vars) = (block.all.len(), block.columns.len());
    let mut basis: Vec<(usize, Vec<u64>)> = Vec::new();
    for (index, column) in block.columns.iter().chain([&block.all, &block.labels]).enumerate() {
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

/// The XOR of some terms of two literals, in order.
type Pairs = Vec<[Literal; 2]>;

impl Block {
    fn packed(&self) -> PackedColumns {
        PackedColumns::new(self.columns.iter().map(Vec::as_slice), self.all.len())
    }

    /// Agreements less disagreements, for vectors at this distance.
    fn correlation(&self, distance: usize) -> i32 {
        self.rows as i32 - 2 * distance as i32
    }

    /// The two columns from `first` on whose XOR correlates most with `target`.
    fn best_pair(&self, packed: &PackedColumns, target: &[u64], first: usize) -> (i32, Vec<usize>) {
        let mut best = (-1, Vec::new());
        packed.each_distance(target, first, |one, distances| {
            let strength = |distance: &u16| self.correlation(usize::from(*distance)).abs();
            let top = distances.iter().map(strength).fold(-1, i32::max);
            if top > best.0 {
                let other = distances.iter().take_while(|d| strength(d) != top).count();
                best = (top, vec![one, one + 1 + other]);
            }
        });
        best
    }

    fn best_triple(
        &self,
        packed: &PackedColumns,
        is_late: &(dyn Fn() -> bool + Sync),
    ) -> Vec<usize> {
        let vars = self.columns.len();
        let triples = threads::map(vars, vars.pow(3) * self.all.len() / 4, |var| {
            let target =
                Vec::from_iter(self.labels.iter().zip(&self.columns[var]).map(|(a, b)| a ^ b));
            let (strength, pair) =
                self.best_pair(packed, &target, if is_late() { vars } else { var + 1 });
            (strength, [vec![var], pair].concat())
        });
        triples.into_iter().max().map(|best| best.1).unwrap_or_default()
    }

    /// The `width` parities with one more term that correlate most with the label, best first.
    fn deepen(
        &self,
        packed: &PackedColumns,
        beam: &[Pairs],
        width: usize,
        is_late: &(dyn Fn() -> bool + Sync),
    ) -> Vec<Pairs> {
        /// Parents are taken in batches, and each batch starts from the bar of those before.
        const BATCH: usize = 32;
        // A parity has a parent for each of its terms, so some of the best are repeats.
        let capacity = 2 * width;
        let mut best = Best::new(capacity, 0.0);
        for batch in beam.chunks(BATCH).take_while(|_| !is_late()) {
            let work = batch.len() * self.columns.len().pow(2) * self.all.len() / 5;
            let found = threads::map(batch.len(), work, |parent| {
                self.extensions(packed, &batch[parent], Best::new(capacity, best.bar))
            });
            for (parent, extensions) in batch.iter().zip(found) {
                extensions.into_iter().for_each(|(score, pair)| best.offer(score, (parent, pair)));
            }
        }
        let children = best.into_sorted().into_iter().map(|(_, (parent, pair))| {
            let mut child = [parent.as_slice(), &[pair]].concat();
            child.sort_unstable();
            child
        });
        let mut seen = FxHashSet::default();
        children.filter(|child| seen.insert(child.clone())).take(width).collect()
    }

    /// The best terms to XOR with `parent`, each with the strength of the correlation.
    ///
    /// With values written as 1 and -1, the term on `a` and `b` is (1 + a + b - ab) / 2. So the
    /// correlations of all terms follow from those of the columns and of their pairs.
    fn extensions(
        &self,
        packed: &PackedColumns,
        parent: &Pairs,
        mut best: Best<[Literal; 2]>,
    ) -> Vec<(f32, [Literal; 2])> {
        let mut residual = self.labels.clone();
        for pair in parent {
            let term = Term::from(pair.to_vec());
            let cover = super::sample::cover(&term, &self.all, |var| &self.columns[var]);
            residual.iter_mut().zip(cover).for_each(|(residual, cover)| *residual ^= cover);
        }
        let whole = self.correlation(kernels::count_ones(&residual));
        let single = |column: &Vec<u64>| self.correlation(kernels::count_xor(&residual, column));
        let singles = Vec::from_iter(self.columns.iter().map(single));
        packed.each_distance(&residual, 0, |one, distances| {
            // For each sign of the first literal, the better sign of the second.
            let (plus, minus) = (whole + singles[one], whole - singles[one]);
            for (other, (&single, &distance)) in
                (one + 1..).zip(singles[one + 1..].iter().zip(distances))
            {
                let both = self.correlation(usize::from(distance));
                for (base, rest, value) in
                    [(plus, single - both, true), (minus, single + both, false)]
                {
                    let strength = (base.abs() + rest.abs()) as f32;
                    if strength > best.bar {
                        let pair = [
                            Literal::new(one, value),
                            Literal::new(other, (base < 0) == (rest < 0)),
                        ];
                        if !parent.contains(&pair) {
                            best.offer(strength, pair);
                        }
                    }
                }
            }
        });
        best.into_sorted()
    }
}
