//! Sequential covering: rules are taken one by one, the surest first, from the rows that are left.

use boolcore::Bits;
use oracles::Control;

use super::draft::{Draft, Entries, Judge};
use super::grow::{Aim, Grown, grow};
use crate::binned::Conjunction;

/// The shortest description among the beginnings of a list. No rule gives the class `spared`, and
/// none is added past `most_literals`.
pub(super) fn cover(
    judge: &Judge,
    spared: Option<usize>,
    sampled_rows: usize,
    most_literals: usize,
    control: &Control,
) -> Draft {
    let examples = judge.examples;
    let (mut open, mut entries, mut best) =
        (Bits::ones(examples.rows()), Entries::new(), judge.draft(Vec::new()));
    let candidate = |class: usize, open: &Bits| {
        let (mut wanted, mut unwanted) = (open.clone(), open.clone());
        wanted &= examples.class_rows(class);
        unwanted ^= &wanted;
        let grown = grow(
            judge,
            Conjunction::default(),
            &Aim { class, rows: [wanted, unwanted], sampled_rows },
        )?;
        let masses = examples.masses(&{
            let mut decided = examples.cover(&grown.term);
            decided &= open;
            decided
        });
        masses
            .iter()
            .all(|&mass| mass <= masses[class])
            .then(|| (sureness(&grown, judge), grown.term))
    };
    // Growing is the dear part, so only the class that leads is grown again after each rule.
    let classes = (0..examples.classes()).filter(|&class| Some(class) != spared);
    let mut queue = Vec::from_iter(classes.map(|class| Candidate {
        class,
        sureness: f64::MAX,
        term: None,
        is_fresh: false,
    }));
    let mut literals = 0;
    while literals < most_literals && !control.should_stop() {
        let hopeful = queue.iter_mut().filter(|entry| !entry.is_fresh || entry.term.is_some());
        let Some(leader) = hopeful.max_by(|left, right| left.sureness.total_cmp(&right.sureness))
        else {
            break;
        };
        let Some(term) = leader.term.take().filter(|_| leader.is_fresh) else {
            let found = candidate(leader.class, &open);
            (leader.sureness, leader.is_fresh) =
                (found.as_ref().map_or(0.0, |found| found.0), true);
            leader.term = found.map(|found| found.1);
            continue;
        };
        let entry = judge.entry(term, leader.class);
        open &= &!entry.cover.clone();
        literals += entry.size;
        entries.push(entry);
        let draft = judge.draft(entries.clone());
        best = if draft.nats < best.nats { draft } else { best };
        // A rule of another class may have been all that stood in the way.
        let is_binary = examples.classes() == 2;
        queue.iter_mut().for_each(|entry| {
            (entry.is_fresh, entry.sureness) =
                (false, if is_binary { f64::MAX } else { entry.sureness })
        });
    }
    best
}

struct Candidate {
    class: usize,
    sureness: f64,
    term: Option<Conjunction>,
    /// Whether it was grown on the rows that are left now.
    is_fresh: bool,
}

/// The lower end of Wilson's interval for a term's precision.
fn sureness(grown: &Grown, judge: &Judge) -> f64 {
    let ([wanted, unwanted], z) = (grown.masses, judge.settings.tuning.caution);
    let rows = wanted + unwanted;
    (wanted + z * z / 2.0 - z * (wanted * unwanted / rows + z * z / 4.0).sqrt()) / (rows + z * z)
}
