//! Makes the certificates of a resumed run rest on the box itself, and not on its journal.

use boolcore::Point;

use super::certificate::Certifier;
use super::draws::{Draws, Verdict, draw};
use super::report::Report;
use super::supervised::Supervised;
use crate::inference::{Settings, Test};
use crate::{Answer, Control, Error, MembershipOracle, Result, Status};

/// Repeats on `live` each test that had a replayed answer, and says whether all passed again. The
/// points are the same, since new ones would often fail a formula that errs on less than ε.
pub(crate) fn passes_again(
    report: &Report,
    settings: &Settings,
    is_replayed: impl Fn(&Point) -> bool,
    live: &mut dyn MembershipOracle<Vec<Answer>>,
    control: &Control,
) -> Result<bool> {
    let mut supervised = Supervised::new(live, settings.max_queries, control);
    let result = repeat_tests(report, settings, is_replayed, &mut supervised);
    supervised.into_transcript().refusal.map_or(result, Err)
}

fn repeat_tests(
    report: &Report,
    settings: &Settings,
    is_replayed: impl Fn(&Point) -> bool,
    live: &mut dyn MembershipOracle<Vec<Answer>>,
) -> Result<bool> {
    let outputs = report.outputs.iter().enumerate();
    let mut doubted = Vec::new();
    for (place, output) in outputs.filter(|(_, output)| output.status == Status::Certified) {
        let no_test = || Error::Invalid("the learner does not say how it tested its result".into());
        let test = output.test.clone().ok_or_else(no_test)?;
        if test.draws.clone().any(|number| is_replayed(&draw(settings, number))) {
            doubted.push((place, &output.formula, test));
        }
    }
    if !doubted.is_empty()
        && live.membership(&Point::zeros(settings.vars))?.len() != report.outputs.len()
    {
        return Ok(false);
    }
    let (certifier, mut draws) =
        (Certifier::new(settings, report.outputs.len()), Draws::new(settings));
    for (place, formula, test) in doubted {
        // A longer vote, so that noise seldom costs the user a sound journal. It adds a few points.
        let lead = test.lead + u32::from(test.lead > 1);
        let most_excused = settings.lie_bound.max(test.excused);
        let mut sample = certifier.repeat(&Test { lead, ..test });
        loop {
            match draws.test(&mut sample, formula, place, live)? {
                Verdict::Passed => break,
                Verdict::FailsAt(point) if sample.excused() < most_excused => {
                    sample.excuse(&point);
                }
                Verdict::FailsAt(_) | Verdict::Blocked(_) => return Ok(false),
            }
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use boolcore::Formula;

    use super::*;
    use crate::StopReason;
    use crate::blackbox::supervised::Transcript;
    use crate::inference::{Inference, Output};
    use crate::teaching::try_from_outputs_fn;

    #[test]
    fn a_repeated_test_may_excuse_as_many_points_as_the_first_did() {
        let mut settings = Settings::new(60);
        settings.lie_bound = 1;
        let passes = |excused: usize, wrong: u64| {
            let mut output = Output::new(Formula::Constant(false), Status::Certified);
            output.test = Some(Test { earlier: 0, lead: 1, draws: 0..100, excused });
            let inference = Inference::new(vec![output], StopReason::Done);
            let report = Report::new(&settings, Ok(inference), Transcript::default());
            let wrong = Vec::from_iter((0..wrong).map(|number| draw(&settings, number)));
            let mut live = try_from_outputs_fn(|x| Ok::<_, Error>(vec![wrong.contains(x)]));
            passes_again(&report, &settings, |_| true, &mut live, &Control::default()).unwrap()
        };
        assert!(passes(0, 1) && passes(2, 2));
        assert!(!passes(0, 2) && !passes(2, 3));
    }
}
