//! Simulated programs: targets, and the ways in which they are flaky.

use std::collections::HashMap;

use boolcore::{Dnf, Formula, Literal, Point, Term};
use oracles::{Rng, stream};
use probe::{Report, Settings, probe};
use rand::RngExt;
use rand::seq::SliceRandom;

/// The nine kinds of target. The first five have the shapes of failures of gcc, ls, grep and sort.
pub(crate) const TARGETS: [&str; 9] = [
    "five terms",
    "shared options",
    "wide clause",
    "parity",
    "two of five",
    "read-once DNF",
    "overlapping DNF",
    "CNF",
    "needle",
];

/// When a program fails.
pub(crate) struct Target {
    pub(crate) options: usize,
    pub(crate) formula: Formula,
}

impl Target {
    /// One of [`TARGETS`], "few options", "many terms", or "N on, M off" for a single term among 200 options.
    pub(crate) fn new(kind: &str, seed: u64) -> Self {
        let rng = &mut stream(seed, &["target", kind]);
        let all = |options, join: &str| {
            (1..=options).map(|i| format!("x{i}")).collect::<Vec<_>>().join(join)
        };
        let (options, text) = match kind {
            "five terms" => (200, "x1 | x2 & x3 | x4 & x5 | x6 & x7 | x8 & x9 & !x10".into()),
            "shared options" => (200, "x1 | x2 & x3 | x3 & x4 | x4 & x5 | x5 & x6".into()),
            "wide clause" => (35, format!("x15 & !x16 & (x17 | x18) & ({})", all(14, "|"))),
            "parity" => (15, "!x1 ^ x2 & x3 & !x4".into()),
            "two of five" => (15, "atleast(2, x1, x2, x3, x4, x5 | x6 | x7 | x8)".into()),
            "needle" => (200, all(6, "&")),
            "read-once DNF" => return Self::random_dnf(false, rng),
            "overlapping DNF" => return Self::random_dnf(true, rng),
            "few options" => {
                let options = rng.random_range(7..=14);
                return Self::dense(options, rng.random_range(1..=5), rng);
            }
            "many terms" => return Self::dense(100, 16, rng),
            "CNF" => {
                let Self { options, formula } = Self::random_dnf(seed % 2 == 1, rng);
                return Self { options, formula: !formula.substitute(&|var| !Formula::var(var)) };
            }
            _ => {
                let (on, off) = kind.trim_end_matches(" off").split_once(" on, ").expect("a kind");
                let (on, off): (usize, usize) = (on.parse().unwrap(), off.parse().unwrap());
                let term: Term = (0..on + off).map(|var| Literal::new(var, var < on)).collect();
                (200, term.to_formula().to_string())
            }
        };
        Self::scattered(options, &text, rng)
    }

    /// The formula `text`, with its variables moved to random places.
    pub(crate) fn scattered(options: usize, text: &str, rng: &mut Rng) -> Self {
        let mut places: Vec<usize> = (0..options).collect();
        places.shuffle(rng);
        let formula: Formula = text.parse().unwrap();
        Self { options, formula: formula.substitute(&|var| Formula::var(places[var])) }
    }

    /// 30 to 500 options, and 1 to 8 terms of 1 to 5 literals, of which 85% are positive.
    fn random_dnf(overlapping: bool, rng: &mut Rng) -> Self {
        let sizes: Vec<usize> =
            (0..rng.random_range(1..=8)).map(|_| rng.random_range(1..=5)).collect();
        let total: usize = sizes.iter().sum();
        let options = ((30.0 * (500.0f64 / 30.0).powf(rng.random())) as usize).max(total);
        let mut pool: Vec<_> =
            (0..options).map(|v| Literal::new(v, rng.random_bool(0.85))).collect();
        pool.shuffle(rng);
        pool.truncate(if overlapping { (total * 3 / 5).max(5) } else { total });
        let term = |&size: &usize| {
            pool.shuffle(rng);
            if overlapping { pool[..size].to_vec().into() } else { pool.drain(..size).collect() }
        };
        Self { options, formula: Dnf { terms: sizes.iter().map(term).collect() }.to_formula() }
    }

    /// `terms` terms of 2 to 4 literals on any of the options, of which 75% are positive.
    fn dense(options: usize, terms: usize, rng: &mut Rng) -> Self {
        let term = |_| {
            let size = rng.random_range(2..=4);
            let vars = rand::seq::index::sample(rng, options, size);
            vars.iter().map(|var| Literal::new(var, rng.random_bool(0.75))).collect()
        };
        Self { options, formula: Dnf { terms: (0..terms).map(term).collect() }.to_formula() }
    }

    /// A failing configuration with a third of the other options on, if the target is one term.
    pub(crate) fn hint(&self, seed: u64) -> Point {
        let rng = &mut stream(seed, &["hint"]);
        let mut point = (0..self.options).map(|_| rng.random_ratio(1, 3)).collect();
        Dnf::from_formula(&self.formula).unwrap().terms[0].satisfy(&mut point);
        point
    }

    pub(crate) fn is_found_by(&self, report: &Report) -> bool {
        report.formula.to_formula().difference(&self.formula, self.options).is_none()
    }

    pub(crate) fn probe(&self, flaw: Flaw, settings: &Settings, seed: u64) -> Report {
        let mut program = flaw.applied_to(|point| self.formula.eval(point), seed);
        probe(self.options, &mut program, settings, &mut stream(seed, &["probe"])).unwrap()
    }
}

/// A random function that holds on about one configuration in `one_in`.
pub(crate) fn hash_fails(point: &Point, one_in: u32, seed: u64) -> bool {
    stream(seed, &[&point.to_string()]).random_ratio(1, one_in)
}

/// A way of being flaky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    Steady,
    /// 2% of the configurations always answer wrongly.
    Lies,
    /// 5% of the runs fail at random.
    StrayFailures,
    /// A failure shows in 70% of its runs.
    HiddenFailures,
    /// 10% of the configurations give no answer.
    Skips,
}

impl Flaw {
    pub(crate) const ALL: [Self; 5] =
        [Self::Steady, Self::Lies, Self::StrayFailures, Self::HiddenFailures, Self::Skips];

    pub(crate) fn applied_to(
        self,
        fails: impl Fn(&Point) -> bool,
        seed: u64,
    ) -> impl FnMut(&Point) -> Option<bool> {
        let mut rng = stream(seed, &["flakes"]);
        let mut lots: HashMap<Point, f64> = HashMap::new();
        move |point| {
            let lot = *lots.entry(point.clone()).or_insert_with(|| rng.random());
            match self {
                Self::Steady => Some(fails(point)),
                Self::Lies => Some(fails(point) != (lot < 0.02)),
                Self::StrayFailures => Some(fails(point) | rng.random_bool(0.05)),
                Self::HiddenFailures => Some(fails(point) & rng.random_bool(0.7)),
                Self::Skips => (lot >= 0.1).then(|| fails(point)),
            }
        }
    }
}
