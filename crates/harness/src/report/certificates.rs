//! What the certificates in a study of black boxes were worth.

use oracles::Status;

use super::analysis::Analysis;
use super::document::Table;
use super::format::{NONE, count, percent};
use crate::plan::Kind;
use crate::record::{Ending, Measure};
use crate::results::Trials;

/// A row for each learner, or none in another kind of study.
pub(super) fn table(analysis: &Analysis) -> Table {
    if analysis.study.kind != Kind::Infer {
        return Table::default();
    }
    let caption = "Each learner's certificates. One is wrong if the formula's error is ε or more, \
                   which may happen in a share δ of the trials. A formula can be certified rightly \
                   and still not be equivalent to the target.";
    let figures = ["trials", "certified", "wrongly", "worst certified error", "equivalent"];
    let mut table = Table::new(caption, ["learner"], figures);
    let is_certified = |trials: &Trials, at: usize| {
        trials.endings[at] == Some(Ending::Returned(Status::Certified))
    };
    for (learner, cells) in &analysis.learners {
        let errors = cells.0.iter().flat_map(|&(_, trials)| {
            let certified = trials.finished().filter(move |&at| is_certified(trials, at));
            certified.filter_map(|at| trials.get(Measure::UniformError, at))
        });
        table.rows.push(vec![
            learner.clone(),
            count(cells.finished()),
            count(cells.count(is_certified)),
            count(cells.count(|trials, at| is_certified(trials, at) && !trials.succeeded(at))),
            errors.reduce(f64::max).map_or(NONE.into(), percent),
            count(cells.count(|trials, at| trials.get(Measure::Equivalent, at) == Some(1.0))),
        ]);
    }
    table
}
