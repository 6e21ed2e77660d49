//! Puts what the teacher accepted into the problem's own form, without asking anything more.

use boolcore::{Dnf, DnfWithExceptions, Formula, Term};
use oracles::ExactProblem;

use crate::warm_up::read_once_form;

/// The same function as a read-once DNF, with exceptions if the problem has them and it needs
/// them, or else as it is. `guess` is the learner's last terms, which the fallback may have beaten.
pub(super) fn tidied(
    mut accepted: DnfWithExceptions,
    guess: Dnf,
    problem: &ExactProblem,
    max_exceptions: usize,
) -> DnfWithExceptions {
    let (target, vars) = (accepted.to_formula(), problem.vars());
    if let Some(read_once) = read_once_form(&target, vars) {
        return read_once.into();
    }
    if !problem.exceptions() {
        return accepted;
    }
    if accepted.dnf != guess {
        accepted = patched(guess, &target, vars, max_exceptions).unwrap_or(accepted);
    }
    // An exception can grow into a term of all the free variables, with exceptions of its own.
    let mut shorter = accepted.dnf.clone();
    shorter.terms.sort_by_key(Term::len);
    shorter.terms.pop();
    patched(shorter, &target, vars, accepted.exceptions.len()).unwrap_or(accepted)
}

/// `dnf` with the exceptions that make it `target`, if that takes no more than `limit`.
fn patched(dnf: Dnf, target: &Formula, vars: usize, limit: usize) -> Option<DnfWithExceptions> {
    let mut patched = DnfWithExceptions::from(dnf);
    while let Some(point) = patched.to_formula().difference(target, vars) {
        if patched.exceptions.len() == limit {
            return None;
        }
        patched.exceptions.push(point);
    }
    Some(patched)
}
