//! What `infer` says of its result is true, on boxes that are made to mislead it.

use bdd_learner::{Cdnf, DiagramLearner};
use boolcore::{Formula, Point};
use oracles::blackbox::{Certifier, Note, Report, Settings, infer};
use oracles::teaching::{from_fn, try_from_outputs_fn};
use oracles::{
    Answer, Control, ExactLearner, ExactProblem, MembershipOracle, Outcome, Result, Rng, Status,
    Teacher, stream,
};
use rand::RngExt;

fn run<A: Into<Vec<Answer>>>(
    learner: &dyn ExactLearner,
    settings: &Settings,
    mut oracle: impl MembershipOracle<A>,
) -> Report {
    infer(learner, settings, &mut oracle, &Control::default()).unwrap()
}

fn diagram<A: Into<Vec<Answer>>>(settings: &Settings, oracle: impl MembershipOracle<A>) -> Report {
    run(&DiagramLearner::default(), settings, oracle)
}

/// Of so many `seeds`, those with a right certificate and those with a wrong one.
fn certificates(
    mut settings: Settings,
    seeds: u64,
    truth: impl Fn(&Point) -> bool,
    learn: impl Fn(&Settings) -> Report,
) -> [u64; 2] {
    let mut counts = [0; 2];
    for seed in 0..seeds {
        settings.seed = seed;
        let report = learn(&settings);
        if report.status == Status::Certified {
            let is_wrong = |point: &Point| report.outputs[0].formula.eval(point) != truth(point);
            let errors = Point::all(settings.vars).filter(is_wrong).count() as f64;
            counts[usize::from(errors >= settings.epsilon * f64::from(1 << settings.vars))] += 1;
        }
    }
    counts
}

#[test]
fn hidden_and_excused_points_together_do_not_cover_epsilon() {
    let ones =
        ["11111111", "11110000", "00111100", "10101010"].map(|p| p.parse::<Point>().unwrap());
    let mut settings = Settings::new(8);
    settings.lie_bound = 2;
    let hiding = |settings: &Settings| diagram(settings, from_fn(|x| ones[..2].contains(x)));
    assert_eq!(certificates(settings.clone(), 10, |x| ones.contains(x), hiding)[1], 0);

    let truth = |x: &Point| x.get(0) && x.get(1);
    let honest = |settings: &Settings| diagram(settings, from_fn(truth));
    assert_eq!(certificates(settings, 5, truth, honest), [5, 0]);
}

/// Has "always 0" tested, and then returns this constant.
struct Answering(bool);

impl ExactLearner for Answering {
    fn learn(&self, _: &ExactProblem, teacher: &mut dyn Teacher, _: &mut Rng) -> Result<Outcome> {
        assert_eq!(teacher.equivalence(&Formula::Constant(false))?, None);
        Ok(Outcome::new(Formula::Constant(self.0), Status::Exact))
    }
}

#[test]
fn outputs_share_a_sample_only_if_no_liar_has_seen_its_points() {
    let mut settings = Settings::new(40);
    for (lie_bound, samples) in [(0, 1), (1, 3)] {
        settings.lie_bound = lie_bound;
        let size = Certifier::new(&settings, 3).smallest_sample().unwrap();
        let reply = |_: &Point| Ok::<_, oracles::Error>(vec![false; 3]);
        let report = run(&Answering(false), &settings, try_from_outputs_fn(reply));
        // The first 128 queries look for noise.
        assert_eq!(report.membership_queries, 128 + samples * size);
    }
}

#[test]
fn only_the_formula_that_passed_is_certified() {
    let status = |value| run(&Answering(value), &Settings::new(9), from_fn(|_| false)).status;
    assert_eq!([false, true].map(status), [Status::Certified, Status::Incomplete]);
}

#[test]
fn light_noise_is_not_certified_as_part_of_the_function() {
    let truth = |x: &Point| x.get(0) && x.get(1);
    for learner in [&Cdnf::default() as &dyn ExactLearner, &DiagramLearner::default()] {
        let [right, wrong] = certificates(Settings::new(6), 100, truth, |settings| {
            let mut rng = stream(settings.seed, &["noise"]);
            run(learner, settings, from_fn(|x| truth(x) != rng.random_bool(0.01)))
        });
        assert!(right >= 90 && wrong <= 5, "{right}, {wrong}");
    }
}

#[test]
fn dont_know_in_a_vote_does_not_favour_the_hypothesis() {
    let mut settings = Settings::new(14);
    settings.max_queries = 1400;
    let count = |settings: Settings, seeds, truth: fn(&Point) -> bool| {
        certificates(settings, seeds, truth, |settings| {
            let mut rng = stream(settings.seed, &["noise"]);
            let answer =
                |x: &Point| rng.random_bool(0.7).then(|| truth(x) != rng.random_bool(0.05));
            diagram(settings, from_fn(answer))
        })
    };
    assert!(count(settings, 60, |x| x.fingerprint() % 1000 < 12)[1] <= 3);
    let [right, wrong] = count(Settings::new(14), 5, |x| x.get(3));
    assert!(right >= 4 && wrong == 0, "{right}, {wrong}");
}

#[test]
fn a_small_epsilon_under_noise_leaves_an_easy_function_alone() {
    let mut settings = Settings::new(30);
    settings.epsilon = 0.0001;
    for seed in 1..=3 {
        let mut rng = stream(seed, &["noise"]);
        let report =
            diagram(&settings, from_fn(|x| (x.get(0) && x.get(1)) != rng.random_bool(0.08)));
        assert_eq!((report.status, report.outputs[0].support.len()), (Status::Certified, 2));
    }
}

#[test]
fn a_certificate_does_not_speak_for_points_that_the_box_declines() {
    let mut settings = Settings::new(20);
    for (lie_bound, words) in [(0, "of the points that the box answers"), (1, "count as right")] {
        settings.lie_bound = lie_bound;
        let report = diagram(&settings, from_fn(|x| (!x.get(0)).then(|| x.get(5))));
        assert!(report.to_string().contains(words), "{report}");
    }
}

#[test]
fn a_value_that_was_taken_for_a_lie_was_still_shown() {
    let key = Point::random(24, &mut stream(1, &["key"]));
    let mut settings = Settings::new(24);
    (settings.lie_bound, settings.examples) = (1, vec![key.clone()]);
    let report = diagram(&settings, from_fn(|x| *x == key));
    assert_eq!(report.outputs[0].formula, Formula::Constant(false));
    assert_eq!(report.outputs[0].only_value, None);
    assert_eq!(report.notes(), [Note::RareValueLeftOut(vec![0])]);
}

#[test]
fn lies_that_the_bound_does_not_cover_are_pointed_out() {
    let mut settings = Settings::new(14);
    let near_zeros = |x: &Point| x.count_ones() <= 4 && x.fingerprint().is_multiple_of(12);
    let report = diagram(&settings, from_fn(|x| x.get(0) != near_zeros(x)));
    assert_eq!(report.notes(), [Note::LongWithoutLies]);

    settings.lie_bound = 1;
    let mut report = diagram(&settings, from_fn(|x| x.get(0)));
    for (lies, notes) in [(1, vec![]), (2, vec![Note::LiesPastBound])] {
        report.outputs[0].lies = Point::all(14).take(lies).collect();
        assert_eq!(report.notes(), notes);
    }
}

#[test]
fn more_queries_are_not_advised_where_they_cannot_help() {
    let (mut settings, mut rng) = (Settings::new(24), stream(1, &["coin"]));
    settings.max_queries = 10_000;
    assert_eq!(diagram(&settings, from_fn(|_| rng.random_bool(0.5))).notes(), [Note::LooksRandom]);
    let spotted = from_fn(|x| x.get(0) != (x.fingerprint() % 100 < 3));
    assert_eq!(diagram(&settings, spotted).notes(), [Note::NoShortRule]);
    let half_mute = |x: &Point| Ok::<_, oracles::Error>(vec![Some(x.get(0)), None]);
    let report = diagram(&settings, try_from_outputs_fn(half_mute));
    assert_eq!(report.notes(), [Note::MostlyUnanswered]);
    assert!(report.to_string().contains("y1: x1\ny2 (incomplete, mostly"), "{report}");
}
