//! The families that g is taken from, and the cells into which each cuts the rows.

use super::code::Tally;
use super::kernels;

/// A family for g. It maps the values of the terms on a row to a cell, and g gives each cell
/// its majority label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OuterFamily {
    /// Any g: a cell for each combination of values.
    Table,
    /// Whether any term holds, where those rows lean positive.
    AnyOf,
    /// Whether any term holds, where those rows lean negative.
    NoneOf,
    /// How many terms hold: majorities, thresholds, "exactly two".
    Count,
    /// Whether an odd number of terms hold.
    Parity,
}

impl OuterFamily {
    /// Every family.
    pub const ALL: [Self; 5] = [Self::Table, Self::AnyOf, Self::NoneOf, Self::Count, Self::Parity];

    /// The number of cells for `terms` terms.
    pub(super) fn cells(self, terms: usize) -> usize {
        match self {
            Self::Table => 1 << terms,
            Self::Count => terms + 1,
            Self::AnyOf | Self::NoneOf | Self::Parity => 2,
        }
    }

    /// The other cell whose rows come to `cell` where one more term holds.
    pub(super) fn source(self, cell: usize) -> Option<usize> {
        match self {
            Self::Table => None,
            Self::Parity => Some(cell ^ 1),
            Self::AnyOf | Self::NoneOf | Self::Count => cell.checked_sub(1),
        }
    }

    /// The way that the rows of a term must lean: 1 for positive, -1 for negative, 0 for either.
    pub(super) fn lean(self) -> f32 {
        match self {
            Self::AnyOf => 1.0,
            Self::NoneOf => -1.0,
            Self::Table | Self::Count | Self::Parity => 0.0,
        }
    }

    /// The bits that rule out cells which lean the wrong way.
    pub(super) fn penalty(self, cells: &[Tally]) -> f64 {
        match *cells {
            [rest, held] if f64::from(self.lean()) * held.lean(rest) < 0.0 => {
                (rest + held).rows() as f64
            }
            _ => 0.0,
        }
    }

    /// Visits the number and the rows of each cell that has some of `rows`, given the rows that
    /// each term covers. Returns the number of passes over the words that it took.
    pub(super) fn each_cell(
        self,
        covers: &[&[u64]],
        rows: &[u64],
        visit: &mut dyn FnMut(usize, &[u64]),
    ) -> usize {
        let (owned, mut passes) = (self.digits(covers, rows.len()), covers.len());
        let digits = match self {
            Self::Table => covers.to_vec(),
            _ => owned.iter().map(Vec::as_slice).collect(),
        };
        if self == Self::Count {
            passes *= 3;
        }
        passes + split(&digits, 0, rows, &mut vec![0; rows.len() * digits.len()], visit)
    }

    /// The rows whose cell has the value true.
    pub(super) fn predict(self, covers: &[&[u64]], rows: &[u64], values: &[bool]) -> Vec<u64> {
        let mut holding = vec![0; rows.len()];
        self.each_cell(covers, rows, &mut |cell, rows| {
            if values[cell] {
                holding.iter_mut().zip(rows).for_each(|(holding, rows)| *holding |= rows);
            }
        });
        holding
    }

    /// The binary digits of each row's cell number, lowest first. A table's are the covers.
    fn digits(self, covers: &[&[u64]], words: usize) -> Vec<Vec<u64>> {
        let merged = |merge: fn(&mut [u64], &[u64])| {
            let mut digit = vec![0; words];
            covers.iter().for_each(|cover| merge(&mut digit, cover));
            vec![digit]
        };
        match self {
            Self::Table => Vec::new(),
            Self::AnyOf | Self::NoneOf => {
                merged(|digit, cover| digit.iter_mut().zip(cover).for_each(|(a, b)| *a |= b))
            }
            Self::Parity => {
                merged(|digit, cover| digit.iter_mut().zip(cover).for_each(|(a, b)| *a ^= b))
            }
            Self::Count => count_digits(covers, words),
        }
    }
}

/// Adds up sets of rows, 64 rows at a time. The carries of each digit add up to the next ones.
fn count_digits(sets: &[&[u64]], words: usize) -> Vec<Vec<u64>> {
    if sets.is_empty() {
        return Vec::new();
    }
    let (mut digit, zeros) = (vec![0; words], vec![0; words]);
    let add =
        |pair: &[&[u64]]| kernels::full_add(&mut digit, pair[0], pair.get(1).unwrap_or(&&*zeros));
    let carries =
        Vec::from_iter(sets.chunks(2).map(add).filter(|c| c.iter().any(|&word| word != 0)));
    let mut digits = count_digits(&Vec::from_iter(carries.iter().map(Vec::as_slice)), words);
    digits.insert(0, digit);
    digits
}

/// Splits `rows` by each digit, highest first, so that the cells come in order.
fn split(
    digits: &[&[u64]],
    cell: usize,
    rows: &[u64],
    space: &mut [u64],
    visit: &mut dyn FnMut(usize, &[u64]),
) -> usize {
    let Some((digit, lower)) = digits.split_last() else {
        visit(cell, rows);
        return 1;
    };
    let (half, space) = space.split_at_mut(rows.len());
    let mut passes = 2;
    for (value, flip) in [(0, !0), (1, 0)] {
        if kernels::and_into(half, rows, digit, flip) {
            passes += split(lower, 2 * cell + value, half, space, visit);
        }
    }
    passes
}
