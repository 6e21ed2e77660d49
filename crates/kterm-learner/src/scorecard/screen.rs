//! Sure independence screening: of many features, only those that say most alone are searched.

use super::rows::SLOTS;
use crate::binned::{BinSet, Bins, Examples, Feature, entropy};

/// So many features are searched, however few the rows are.
const FEWEST_FEATURES: usize = 64;

/// The features to search, by the best split of each. For n rows, Fan and Lv keep n / ln n.
pub(super) fn screened(examples: &Examples, most: usize) -> Vec<usize> {
    let rows = examples.rows().max(2) as f64;
    // A much smaller share would hold mostly lucky features, which then look real to distillation.
    let fewest = FEWEST_FEATURES.max(examples.features().len() / 4);
    let most = most.min(fewest.max((rows / rows.ln()) as usize));
    let mut features = Vec::from_iter(0..examples.features().len());
    let slots: usize =
        examples.features().iter().map(|feature| usize::from(feature.last) + 1).sum();
    if features.len() > most || slots >= SLOTS {
        let work = 10 * features.len() * examples.rows();
        let left = crate::threads::map(features.len(), work, |index| {
            best_split(examples, &examples.features()[index])
        });
        features.sort_by(|&first, &second| left[first].total_cmp(&left[second]));
        features.truncate(most);
    }
    features
}

/// The entropy of the labels that is left after the best test of one feature.
fn best_split(examples: &Examples, feature: &Feature) -> f64 {
    let classes = examples.classes();
    // The masses of each class in the bins below each bin.
    let mut below = vec![0.0; (usize::from(feature.last) + 2) * classes];
    match &feature.bins {
        Bins::Flags(_) => {
            for bin in [1, 2] {
                let masses = examples.masses(&feature.cover(BinSet::range(bin..=bin)));
                below[(usize::from(bin) + 1) * classes..][..classes].copy_from_slice(&masses);
            }
        }
        Bins::Bytes(bins) => {
            for (row, (&bin, &label)) in bins.iter().zip(examples.labels()).enumerate() {
                below[(usize::from(bin) + 1) * classes + usize::from(label)] +=
                    f64::from(examples.weight(row));
            }
        }
    }
    (classes..below.len()).for_each(|at| below[at] += below[at - classes]);
    let at = |bin: usize| &below[bin * classes..][..classes];
    let (mut inside, mut outside) = (vec![0.0; classes], vec![0.0; classes]);
    let left = |bins: std::ops::RangeInclusive<u8>| {
        let (before, through, all) = (
            at(usize::from(*bins.start())),
            at(usize::from(*bins.end()) + 1),
            at(usize::from(feature.last) + 1),
        );
        for class in 0..classes {
            inside[class] = through[class] - before[class];
            outside[class] = all[class] - inside[class];
        }
        entropy(&inside) + entropy(&outside)
    };
    feature.atoms().into_iter().map(left).fold(f64::INFINITY, f64::min) + feature.choice_nats()
}
