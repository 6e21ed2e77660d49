//! The generated programs.

use boolcore::Formula;
use oracles::{Rng, stream};
use rand::RngExt;
use rand::seq::{SliceRandom, index};

use super::program::Program;
use crate::space::{Space, SpaceBuilder};

/// What a program is there to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Options with values, and several kinds of failure.
    Values,
    /// Switches, in the shapes that failures of real programs have.
    Switches,
    /// Switches, in shapes that hide a cause or the passes. All failures have one message.
    Hard,
    /// Failures that do not always show, or that come for no reason.
    Flaky,
    /// Thousands of options.
    Large,
}

/// The names that [`Program::generate`] takes.
pub const PROGRAMS: [(Group, &str); 39] = [
    (Group::Values, "limits"),
    (Group::Values, "staircase"),
    (Group::Values, "versions"),
    (Group::Values, "versions, constrained"),
    (Group::Values, "versions, unanswered"),
    (Group::Values, "one value of 33"),
    (Group::Switches, "polluter"),
    (Group::Switches, "five terms"),
    (Group::Switches, "shared options"),
    (Group::Switches, "wide clause"),
    (Group::Switches, "parity"),
    (Group::Switches, "two of five"),
    (Group::Switches, "two groups"),
    (Group::Switches, "all on"),
    (Group::Switches, "hinted"),
    (Group::Switches, "never fails"),
    (Group::Hard, "3 conflicts, 3 needs"),
    (Group::Hard, "8 conflicts, 8 needs"),
    (Group::Hard, "20 conflicts"),
    (Group::Hard, "modes"),
    (Group::Hard, "3 required"),
    (Group::Hard, "6 required"),
    (Group::Hard, "back end"),
    (Group::Hard, "bad options"),
    (Group::Hard, "2 on, 2 off"),
    (Group::Hard, "3 on, 2 off"),
    (Group::Hard, "2 on, 3 off"),
    (Group::Hard, "3 on, 3 off"),
    (Group::Hard, "2 on, 5 off"),
    (Group::Hard, "6 on, 1 off"),
    (Group::Flaky, "pair, 70%"),
    (Group::Flaky, "pair, 25%"),
    (Group::Flaky, "pair, 10%"),
    (Group::Flaky, "five terms, 70%"),
    (Group::Flaky, "five terms, strays"),
    (Group::Flaky, "five terms, lies"),
    (Group::Flaky, "limits, 70%"),
    (Group::Large, "3,000 options"),
    (Group::Large, "five terms of 3,000"),
];

const FIVE_TERMS: &str = "x1 | x2 & x3 | x4 & x5 | x6 & x7 | x8 & x9 & !x10";

impl Program {
    /// The program of this name among [`PROGRAMS`]. The seed decides which options are at fault.
    pub fn generate(name: &str, seed: u64) -> Option<Self> {
        let rng = &mut stream(seed, &["program", name]);
        Some(match name {
            "limits" => limits(rng),
            "staircase" => staircase(rng),
            "versions" => versions(|builder| builder, rng),
            "versions, constrained" => {
                versions(|b| b.never("a=0 & !b=0 | c=2 & d=2 | !e=1 & f=1"), rng)
            }
            "versions, unanswered" => {
                let mut program = versions(|builder| builder, rng);
                program.unanswered = program.kinds.remove(0).1;
                program
            }
            "one value of 33" => {
                let space = switches(5).choice("v", 0..33);
                valued(space, [format!("s0 & {}", among("v", [rng.random_range(0..33)]))])
            }
            "polluter" => scattered(340, "x1 & !x2 & !x3", rng),
            "five terms" => scattered(200, FIVE_TERMS, rng),
            "shared options" => scattered(200, "x1 | x2 & x3 | x3 & x4 | x4 & x5 | x5 & x6", rng),
            "wide clause" => {
                scattered(35, &format!("x15 & !x16 & (x17 | x18) & ({})", list(1..15, "|")), rng)
            }
            "parity" => scattered(15, "!x1 ^ x2 & x3 & !x4", rng),
            "two of five" => scattered(15, "atleast(2, x1, x2, x3, x4, x5 | x6 | x7 | x8)", rng),
            "two groups" => {
                let text =
                    format!("atleast(2, {}) | atleast(2, {})", list(1..7, ","), list(7..13, ","));
                scattered(14, &text, rng)
            }
            "all on" => scattered(12, &list(1..13, "&"), rng),
            "hinted" => hinted(rng),
            "never fails" => scattered(30, "false", rng),
            "3 conflicts, 3 needs" => pairs(30, 3, 3, rng),
            "8 conflicts, 8 needs" => pairs(40, 8, 8, rng),
            "20 conflicts" => pairs(40, 20, 0, rng),
            "modes" => {
                let not_one = |vars| format!("!atleast(1, {0}) | atleast(2, {0})", list(vars, ","));
                scattered(
                    24,
                    &format!("{} | {} | x1 & x9 & x10", not_one(1..6), not_one(6..9)),
                    rng,
                )
            }
            "3 required" | "6 required" => {
                let required = list(9..if name == "3 required" { 12 } else { 15 }, "&");
                scattered(
                    30,
                    &format!("x1 & x2 | x3 & x4 | x5 & x6 | x7 & x8 | !({required})"),
                    rng,
                )
            }
            "back end" => scattered(30, &format!("x7 & !({}) | x8 & x9", list(1..7, "|")), rng),
            "bad options" => scattered(40, &format!("{} | x11 & x12", list(1..11, "|")), rng),
            "pair, 70%" => Self { rate: 0.7, ..scattered(14, "x1 & x2", rng) },
            "pair, 25%" => Self { rate: 0.25, ..scattered(14, "x1 & x2", rng) },
            "pair, 10%" => Self { rate: 0.1, ..scattered(14, "x1 & x2", rng) },
            "five terms, 70%" => Self { rate: 0.7, ..scattered(200, FIVE_TERMS, rng) },
            "five terms, strays" => Self { strays: 0.03, ..scattered(200, FIVE_TERMS, rng) },
            "five terms, lies" => Self { lies: 0.02, ..scattered(200, FIVE_TERMS, rng) },
            "limits, 70%" => Self { rate: 0.7, ..limits(rng) },
            "3,000 options" => scattered(3000, "x1 & !x2 & !x3", rng),
            "five terms of 3,000" => scattered(3000, FIVE_TERMS, rng),
            _ => {
                let (on, off) = name.strip_suffix(" off")?.split_once(" on, ")?;
                let (on, off) = (on.parse::<usize>().ok()?, off.parse::<usize>().ok()?);
                let is_known = PROGRAMS.iter().any(|program| program.1 == name);
                is_known.then(|| scattered(30, &needle(on, off), rng))?
            }
        })
    }
}

fn switches(count: usize) -> SpaceBuilder {
    (0..count).fold(Space::builder(), |builder, number| builder.switch(format!("s{number}")))
}

/// The variables `x1`, `x2`, ... of these numbers, with `operator` between them.
fn list(numbers: std::ops::Range<usize>, operator: &str) -> String {
    Vec::from_iter(numbers.map(|number| format!("x{number}"))).join(operator)
}

fn needle(on: usize, off: usize) -> String {
    format!("{} & !({})", list(1..on + 1, "&"), list(on + 1..on + off + 1, "|"))
}

/// A program of `count` switches that fails by `text`, with its variables moved to random places.
fn scattered(count: usize, text: &str, rng: &mut Rng) -> Program {
    let mut places = Vec::from_iter(0..count);
    places.shuffle(rng);
    let cause: Formula = text.parse().expect("the catalogue has formulas");
    let space = switches(count).build().expect("the catalogue has spaces");
    Program::new(
        space,
        vec![("it failed".into(), cause.substitute(&|var| Formula::var(places[var])))],
    )
}

/// Random pairs of switches that conflict, and others of which the first needs the second.
fn pairs(count: usize, conflicts: usize, needs: usize, rng: &mut Rng) -> Program {
    let pair = |number| {
        let (pair, not) = (index::sample(rng, count, 2), if number < conflicts { "" } else { "!" });
        format!("x{} & {not}x{}", pair.index(0) + 1, pair.index(1) + 1)
    };
    let text = Vec::from_iter((0..conflicts + needs).map(pair)).join(" | ");
    scattered(count, &text, rng)
}

/// A cause too rare to meet by chance, and a hint that has it among a third of the other switches.
fn hinted(rng: &mut Rng) -> Program {
    let mut program = scattered(200, &needle(5, 5), rng);
    let near = (0..200).map(|_| rng.random_ratio(1, 3)).collect();
    let hint = program.kinds[0].1.difference_near(&Formula::Constant(false), &near);
    program.hints.extend(hint.and_then(|hint| Some(program.space.at(&hint)?.chosen())));
    program
}

/// Says that `option` has one of `values`.
fn among(option: &str, values: impl IntoIterator<Item = usize>) -> String {
    let variables = values.into_iter().map(|value| format!(" | \"{option}={value}\""));
    format!("(false{})", String::from_iter(variables))
}

/// A program with a message for each cause.
fn valued(space: SpaceBuilder, causes: impl IntoIterator<Item = String>) -> Program {
    let space = space.build().expect("the catalogue has spaces");
    let kind = |(letter, cause): (char, String)| {
        let cause = Formula::parse(&cause, space.names()).expect("the catalogue has formulas");
        (format!("error {letter}"), cause)
    };
    let kinds = ('A'..).zip(causes).map(kind).collect();
    Program::new(space, kinds)
}

/// Two old formats reject a feature and large values of three sizes, unless a switch overrides them.
fn limits(rng: &mut Rng) -> Program {
    let space = ["a", "b", "c"]
        .iter()
        .fold(switches(12).choice("format", 0..5), |b, size| b.ordered(size, 0..5));
    let old = format!("{} & !s0", among("format", index::sample(rng, 5, 2)));
    let large =
        ["a", "b", "c"].map(|size| format!("{old} & {}", among(size, rng.random_range(2..5)..5)));
    valued(space, [format!("{old} & s1")].into_iter().chain(large))
}

/// Two sizes whose sum is limited, three that must fit together under a switch, and a conflict.
fn staircase(rng: &mut Rng) -> Program {
    let space =
        ["a", "b", "c", "d", "e"].iter().fold(switches(10), |b, size| b.ordered(size, 0..4));
    let (sum, slack) = (rng.random_range(4..6), rng.random_range(1..3));
    let steps = |step: &dyn Fn(usize) -> String| Vec::from_iter((0..4).map(step)).join(" | ");
    let too_large = steps(&|a| format!("{} & {}", among("a", [a]), among("b", sum - a..4)));
    let too_small = steps(&|c| {
        let (always, with) = (among("d", c + slack + 1..4), among("d", c + slack..4));
        format!("{} & ({always} | s0 & {with})", among("c", [c]))
    });
    valued(space, [too_large, "s2 & s3 & !s4".into(), format!("s1 & ({too_small})")])
}

/// Six packages, and six conflicts between the old versions of one and the new versions of another.
fn versions(constrain: impl Fn(SpaceBuilder) -> SpaceBuilder, rng: &mut Rng) -> Program {
    let packages = [("a", 4), ("b", 4), ("c", 3), ("d", 3), ("e", 3), ("f", 2)];
    let space = packages.iter().fold(Space::builder(), |b, (name, size)| b.ordered(name, 0..*size));
    let conflict = |_| {
        let pair = index::sample(rng, packages.len(), 2);
        let [(old, old_size), (new, size)] = [0, 1].map(|place| packages[pair.index(place)]);
        let (below, from) =
            (rng.random_range(1..=old_size / 2), size - rng.random_range(1..=size / 2));
        format!("{} & {}", among(old, 0..below), among(new, from..size))
    };
    valued(constrain(space), Vec::from_iter((0..6).map(conflict)))
}
