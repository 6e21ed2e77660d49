//! Finds the read-once DNF behind a formula that the teacher accepted in another form.

use boolcore::{DnfWithExceptions, ReadOnceDnf};
use oracles::stream;
use oracles::teaching::{Counterexamples, Honest};

use super::dialogue::{Dialogue, Stop};
use super::net::Net;

/// The read-once DNF equivalent to `accepted`, if there is one.
///
/// The formula is a teacher that never lies, so the net learns it without a split or not at all.
pub(crate) fn read_once_form(accepted: &DnfWithExceptions, vars: usize) -> Option<ReadOnceDnf> {
    if accepted.exceptions.is_empty()
        && let Ok(read_once) = accepted.dnf.clone().try_into()
    {
        return Some(read_once);
    }
    let rng = stream(0, &["tidy"]);
    let mut teacher =
        Honest::new(&accepted.to_formula(), vars, Counterexamples::Zeros, rng).ok()?;
    let (mut dialogue, mut net) = (Dialogue::new(&mut teacher, vars), Net::new());
    while net.failed_leaves() == 0 {
        match net.step(&mut dialogue) {
            Ok(()) => {}
            Err(Stop::Accepted(formula)) => return formula.dnf.try_into().ok(),
            Err(_) => break,
        }
    }
    None
}
