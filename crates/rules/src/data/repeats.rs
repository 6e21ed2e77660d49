//! Telling rows that are copies, as after a join or oversampling, from rows that repeat by chance.
//!
//! Rows that repeat by chance do so about as often as their columns' shares predict. Where columns
//! depend on each other they repeat more, but then they also have near neighbours, which differ in
//! one column, or turn up with other labels. Copies have neither.

use boolcore::kernels::transpose;
use rustc_hash::{FxHashMap, FxHashSet};
use tables::{Column, Numbers, Values};

use super::dataset::Dataset;

/// Fewer repeats than this share of a class's rows do no harm.
const HARMLESS_SHARE: f64 = 0.05;
/// Repeats are copies from this many times what chance predicts...
const TIMES_CHANCE: f64 = 10.0;
/// ...or this many, if every row stands a multiple of one number of times.
const TIMES_CHANCE_IF_EVEN: f64 = 3.0;
/// A first look for repeats takes about this many rows of each class, and this many columns.
const GLANCED_ROWS: usize = 2048;
const GLANCED_COLUMNS: usize = 12;

/// The rows of a table, grouped where they are equal in every input and in the label.
pub(super) struct Repeats {
    /// For each row, the number of its group.
    pub(super) group_of: Vec<u32>,
    pub(super) groups: Vec<Group>,
}

pub(super) struct Group {
    pub(super) first_row: usize,
    pub(super) rows: usize,
    pub(super) weight: f64,
    /// The sum of its cells' hashes.
    hash: u64,
}

fn hash(column: usize, value: u64) -> u64 {
    let wide = u128::from(value ^ 0x243f_6a88_85a3_08d3)
        * u128::from((column as u64 * 2 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let folded = (wide >> 64) as u64 ^ wide as u64;
    (folded ^ folded >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

fn cell_hash(place: usize, column: &Column, row: usize) -> u64 {
    hash(place, column.values().number(row).to_bits())
}

fn hashes_of(place: usize, numbers: impl Iterator<Item = f64>) -> Vec<u64> {
    numbers.map(|number| hash(place, number.to_bits())).collect()
}

/// For each row, the sum of the hashes of its cells in some columns.
fn row_hashes<'a>(columns: impl Iterator<Item = (usize, &'a Column)>, rows: usize) -> Vec<u64> {
    let mut sums = vec![0u64; rows];
    for (place, column) in columns {
        let add = |(sum, hash): (&mut u64, u64)| *sum = sum.wrapping_add(hash);
        match column.values() {
            Values::Numbers(Numbers::Many(values)) => {
                sums.iter_mut().zip(values.iter().map(|x| hash(place, x.to_bits()))).for_each(add)
            }
            Values::Numbers(Numbers::Few { levels, codes }) => sums
                .iter_mut()
                .zip(codes.look_up(&hashes_of(place, levels.iter().copied())))
                .for_each(add),
            Values::Categories(all) => {
                let numbers = (0..all.level_count())
                    .map(|code| all.level(code).map_or(f64::NAN, |_| code as f64));
                sums.iter_mut().zip(all.codes().look_up(&hashes_of(place, numbers))).for_each(add);
            }
            Values::Flags(_) => sums
                .iter_mut()
                .zip((0..rows).map(|row| cell_hash(place, column, row)))
                .for_each(add),
        }
    }
    sums
}

/// Whether enough rows agree in their first columns to be worth a full look.
pub(super) fn may_repeat(data: &Dataset) -> bool {
    let (flags, others): (Vec<_>, Vec<_>) = data
        .inputs
        .columns()
        .iter()
        .enumerate()
        .partition(|column| matches!(column.1.values(), Values::Flags(_)));
    let mut hashes = row_hashes(others.into_iter().take(GLANCED_COLUMNS), data.rows());
    for (word, hashes) in hashes.chunks_mut(64).enumerate().filter(|_| !flags.is_empty()) {
        let mut block = [0; 64];
        for (slot, (_, column)) in block.iter_mut().zip(&flags) {
            *slot = if let Values::Flags(bits) = column.values() { bits.words()[word] } else { 0 };
        }
        transpose(&mut block);
        hashes
            .iter_mut()
            .zip(block)
            .for_each(|(sum, bits)| *sum = sum.wrapping_add(hash(usize::MAX >> 2, bits)));
    }
    // Rows are drawn by their hashes, so that equal ones are drawn together.
    let sizes = data.class_sizes();
    let limits = Vec::from_iter(
        sizes.iter().map(|&rows| (u64::MAX as f64 * GLANCED_ROWS as f64 / rows as f64) as u64),
    );
    let (mut seen, mut counts) = (FxHashSet::default(), vec![[0.0; 2]; sizes.len()]);
    for (&hash, &label) in hashes
        .iter()
        .zip(&data.labels)
        .filter(|(hash, label)| **hash <= limits[usize::from(**label)])
    {
        counts[usize::from(label)][usize::from(seen.insert(hash ^ u64::from(label)))] += 1.0;
    }
    // A class of a few rows with many copies each may have none of them drawn.
    let is_short = |(class, drawn): (usize, &[f64; 2])| {
        2.0 * (drawn[0] + drawn[1]) < (sizes[class] as f64).min(GLANCED_ROWS as f64)
    };
    counts.iter().any(|[repeats, firsts]| *repeats > HARMLESS_SHARE / 2.0 * (repeats + firsts))
        || counts.iter().enumerate().any(is_short)
}

impl Repeats {
    /// The groups of the rows that agree in the columns at these places.
    pub(super) fn new(data: &Dataset, places: &[usize]) -> Self {
        let hashes = row_hashes(
            places.iter().map(|&place| (place, &data.inputs.columns()[place])),
            data.rows(),
        );
        let (mut groups, mut numbers) = (Vec::<Group>::new(), FxHashMap::default());
        let group = |(row, (&hash, &label)): (usize, (&u64, &u8))| {
            let weight = data.weights.as_ref().map_or(1.0, |weights| weights[row]);
            let number = *numbers.entry((hash, label)).or_insert_with(|| {
                groups.push(Group { first_row: row, rows: 0, weight: 0.0, hash });
                groups.len() - 1
            });
            groups[number].rows += usize::from(weight > 0.0);
            groups[number].weight += weight;
            number as u32
        };
        Self { group_of: hashes.iter().zip(&data.labels).enumerate().map(group).collect(), groups }
    }

    /// Whether some class has copies, if each group stands `times` times.
    pub(super) fn are_copies(&self, data: &Dataset, times: impl Fn(&Group) -> f64) -> bool {
        let of_class = |class: usize| {
            let members = self.groups.iter().filter(|group| {
                usize::from(data.labels[group.first_row]) == class && group.weight > 0.0
            });
            self.class_has_copies(data, &Vec::from_iter(members.map(|group| (group, times(group)))))
        };
        (0..data.label.classes.len()).any(of_class)
    }

    fn class_has_copies(&self, data: &Dataset, members: &[(&Group, f64)]) -> bool {
        let rows: f64 = members.iter().map(|member| member.1).sum();
        if rows - members.len() as f64 <= HARMLESS_SHARE * rows {
            return false;
        }
        let equal_pairs: f64 = members.iter().map(|member| member.1 * (member.1 - 1.0)).sum();
        let is_even = members.iter().fold(0, |divisor, member| gcd(divisor, member.1 as u64)) > 1;
        let columns = || data.inputs.columns().iter().enumerate();
        // The ordered pairs of rows that have the same key.
        let pairs_by = |key: &dyn Fn(&Group) -> u64| {
            let mut sizes = FxHashMap::<u64, f64>::default();
            members
                .iter()
                .for_each(|(group, times)| *sizes.entry(key(group)).or_default() += times);
            sizes.values().map(|size| size * size).sum::<f64>()
        };
        let mut by_chance = rows * rows * if is_even { TIMES_CHANCE_IF_EVEN } else { TIMES_CHANCE };
        let is_beyond_chance = columns().any(|(place, column)| {
            by_chance *=
                pairs_by(&|group| cell_hash(place, column, group.first_row)) / (rows * rows);
            by_chance < equal_pairs
        });
        if !is_beyond_chance || is_even {
            return is_beyond_chance;
        }
        let mut labels = FxHashMap::<u64, usize>::default();
        self.groups.iter().for_each(|group| *labels.entry(group.hash).or_default() += 1);
        let repeated = members.iter().filter(|member| member.1 > 1.0);
        let with_other_labels =
            repeated.clone().filter(|member| labels[&member.0.hash] > 1).count();
        let mut near_pairs = 0.0;
        10 * with_other_labels < repeated.count()
            && columns().all(|(place, column)| {
                near_pairs += pairs_by(&|group| {
                    group.hash.wrapping_sub(cell_hash(place, column, group.first_row))
                }) - equal_pairs
                    - rows;
                2.0 * near_pairs < equal_pairs
            })
    }
}

fn gcd(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { gcd(second, first % second) }
}
