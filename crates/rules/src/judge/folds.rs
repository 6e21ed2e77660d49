//! Cross-validation: which rows each fold is fitted to, and which it is tested on.

use boolcore::Bits;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::data::{Dataset, Split};

const FOLDS: usize = 5;
/// Fewer rows than this give no estimate worth printing.
const LEAST_ROWS: usize = 2 * FOLDS;

pub(crate) struct Fold {
    pub(crate) fitted: Bits,
    pub(crate) tested: Bits,
}

/// The folds of a dataset, and the share of its rows that is independent. `copies` has a number for
/// each row, which its copies share. Of random folds there are only as many as test `enough` rows
/// outside the commonest class, so a large table needs just one.
pub(crate) fn folds(
    data: &Dataset,
    copies: Option<&[u32]>,
    enough: usize,
    seed: u64,
) -> (Vec<Fold>, f64) {
    let mut rng = oracles::stream(seed, &["folds"]);
    let groups = match (&data.split, copies) {
        _ if data.rows() < LEAST_ROWS => return (Vec::new(), 1.0),
        (Split::Time { times, .. }, None) => return (forward_chained(times), 1.0),
        (Split::Time { times, .. }, Some(copies)) => {
            return without_seen_copies(forward_chained(times), copies);
        }
        (Split::Groups { groups, .. }, Some(copies)) => Some(merged_groups(groups, copies)),
        (Split::Groups { groups, .. }, None) => Some(groups.clone()),
        (Split::Random, copies) => copies.map(<[u32]>::to_vec),
    };
    let sizes = data.class_sizes();
    let (fold_of, count, independent) = match groups {
        Some(groups) => {
            let (fold_of, count) = by_group(&groups, &data.labels, &mut rng);
            (fold_of, FOLDS, count)
        }
        None => {
            let rare_rows = data.rows() - sizes.iter().max().unwrap_or(&0);
            (
                stratified(&data.labels, &sizes, &mut rng),
                enough.saturating_mul(FOLDS).div_ceil(rare_rows.max(1)).min(FOLDS),
                data.rows(),
            )
        }
    };
    let fold = |fold: usize| Bits::passing(&fold_of, |own| usize::from(own) == fold);
    let folds = (0..count).map(fold).map(|tested| Fold { fitted: !tested.clone(), tested });
    (folds.filter(Fold::has_rows).collect(), independent as f64 / data.rows() as f64)
}

impl Fold {
    fn has_rows(&self) -> bool {
        self.fitted.count_ones() > 0 && self.tested.count_ones() > 0
    }
}

/// Each row's fold, at random, with each fold getting its share of each class.
fn stratified(labels: &[u8], sizes: &[usize], rng: &mut oracles::Rng) -> Vec<u8> {
    let mut dealt = 0;
    let quotas = sizes.iter().map(|&rows| {
        dealt += rows;
        std::array::from_fn(|fold| (dealt + fold) / FOLDS - (dealt - rows + fold) / FOLDS)
    });
    let mut quotas: Vec<[usize; FOLDS]> = quotas.collect();
    let fold = |&label: &u8| {
        let quotas = &mut quotas[usize::from(label)];
        let (draw, mut passed) =
            (rng.random_range(0..quotas.iter().sum::<usize>() as u32) as usize, 0);
        let fold = quotas.iter().filter(|&&quota| {
            passed += quota;
            passed <= draw
        });
        let fold = fold.count();
        quotas[fold] -= 1;
        fold as u8
    };
    labels.iter().map(fold).collect()
}

/// Each row's fold, and the number of groups. The largest groups are dealt first, each to the fold
/// that has least of its first class.
fn by_group(groups: &[u32], labels: &[u8], rng: &mut oracles::Rng) -> (Vec<u8>, usize) {
    let mut members = vec![(0, 0); groups.iter().max().map_or(0, |&last| last as usize + 1)];
    for (&group, &label) in groups.iter().zip(labels).rev() {
        members[group as usize] = (members[group as usize].0 + 1, label);
    }
    let mut order = Vec::from_iter((0..members.len()).filter(|&group| members[group].0 > 0));
    order.shuffle(rng);
    order.sort_by_key(|&group| std::cmp::Reverse(members[group].0));
    let (mut of_class, mut of_all, mut fold_of) =
        (vec![[0; FOLDS]; 256], [0usize; FOLDS], vec![0; members.len()]);
    for &group in &order {
        let (rows, of_class) = (members[group].0, &mut of_class[usize::from(members[group].1)]);
        let fold =
            (0..FOLDS).min_by_key(|&fold| (of_class[fold], of_all[fold])).expect("there are folds");
        (of_class[fold], of_all[fold], fold_of[group]) =
            (of_class[fold] + rows, of_all[fold] + rows, fold as u8);
    }
    (groups.iter().map(|&group| fold_of[group as usize]).collect(), order.len())
}

/// For each row, one number for all the groups that its copies are in.
fn merged_groups(groups: &[u32], copies: &[u32]) -> Vec<u32> {
    let mut leaders = Vec::from_iter(0..groups.len() as u32);
    let leader = |leaders: &mut Vec<u32>, mut group: u32| {
        while leaders[group as usize] != group {
            leaders[group as usize] = leaders[leaders[group as usize] as usize];
            group = leaders[group as usize];
        }
        group
    };
    let mut first_group = vec![None; copies.len()];
    for (&group, &copy) in groups.iter().zip(copies) {
        let first = leader(&mut leaders, *first_group[copy as usize].get_or_insert(group));
        let own = leader(&mut leaders, group);
        leaders[own as usize] = first;
    }
    groups.iter().map(|&group| leader(&mut leaders, group)).collect()
}

/// The rows in order of time make one more block than there are folds. Each fold is tested on one
/// block, and fitted to all before it.
fn forward_chained(times: &[f64]) -> Vec<Fold> {
    let mut sorted = times.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let start = |block: usize| {
        sorted.get(block * sorted.len() / (FOLDS + 1)).copied().unwrap_or(f64::INFINITY)
    };
    let fold = |block: usize| {
        let (from, to) = (start(block), start(block + 1));
        Fold {
            fitted: Bits::passing(times, |time| time < from),
            tested: Bits::passing(times, |time| (from..to).contains(&time)),
        }
    };
    (1..=FOLDS).map(fold).filter(Fold::has_rows).collect()
}

/// The folds without the tested rows whose copies they are fitted to, and the share of the rest that
/// is independent.
fn without_seen_copies(mut folds: Vec<Fold>, copies: &[u32]) -> (Vec<Fold>, f64) {
    let groups_of = |rows: &Bits| {
        let mut groups = Bits::zeros(copies.len());
        rows.iter_ones().for_each(|row| groups.set(copies[row] as usize, true));
        groups
    };
    for fold in &mut folds {
        let seen = groups_of(&fold.fitted);
        fold.tested &= &Bits::passing(copies, |group| !seen.get(group as usize));
    }
    folds.retain(Fold::has_rows);
    let groups: usize = folds.iter().map(|fold| groups_of(&fold.tested).count_ones()).sum();
    let rows: usize = folds.iter().map(|fold| fold.tested.count_ones()).sum();
    (folds, groups as f64 / rows.max(1) as f64)
}
