//! The queries and the time that `adaptive` and `general` take, as Markdown tables.
//!
//! `cargo bench -p mmq-learner --bench queries -- PART` prints one part, and no argument all.

#[path = "../tests/adaptive/trial.rs"]
mod trial;

use std::time::Instant;

use mmq_learner::general::General;
use oracles::Status;
use oracles::teaching::{Counts, LieSearch, Shape, Strategy};
use trial::{Costs, Run, Trial, largest, median, overlapping, shape};

const PARTS: [(&str, fn()); 6] = [
    ("grid", grid),
    ("others", others),
    ("worst", worst),
    ("exceptions", exceptions),
    ("general", general),
    ("time", time),
];

fn main() {
    // Cargo passes `--bench`.
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| wanted == name);
    let names = PARTS.map(|(name, _)| name);
    assert!(names.into_iter().any(is_wanted), "the parts are {names:?}");
    for (_, part) in PARTS.into_iter().filter(|(name, _)| is_wanted(name)) {
        part();
        println!();
    }
}

fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn describe(shape: &Shape) -> String {
    let runs = shape.term_sizes().chunk_by(|a, b| a == b);
    let terms: Vec<_> = runs.map(|run| format!("{}×{}", run.len(), run[0])).collect();
    format!("{}: {}", shape.vars(), terms.join(", "))
}

/// The median and the worst of each kind of query.
fn spreads(runs: &[Run]) -> String {
    let spread = |count: fn(&Run) -> u64| {
        let counts: Vec<_> = runs.iter().map(|run| count(run) as f64).collect();
        format!("{} / {}", median(&counts), largest(&counts))
    };
    format!("{} | {}", spread(|run| run.counts.membership), spread(|run| run.counts.equivalence))
}

fn costs(shapes: &[Shape]) {
    heading(&[
        "n: terms×size",
        "Bound",
        "MQ ÷ bound",
        "EQ, worst",
        "MQ per lie",
        "EQ per lie, worst",
    ]);
    for shape in shapes {
        let seeds = if shape.vars() > 1000 { 3 } else { 10 };
        let (honest, lying) =
            (Costs::measure(shape, 5 * seeds, &[]), Costs::measure(shape, seeds, &[16, 256]));
        println!(
            "| {} | {:.0} | {:.2} / {:.2} | t{:+} | {:.1} / {:.0} | {:.2} |",
            describe(shape),
            shape.counting_bound(),
            median(&honest.over_bound),
            largest(&honest.over_bound),
            largest(&honest.over_terms),
            median(&lying.membership_per_lie),
            largest(&lying.membership_per_lie),
            largest(&lying.equivalence_per_lie),
        );
    }
}

/// Shapes on which the learner was tuned.
fn grid() {
    costs(&[
        shape(64, &[(8, 4)]),
        shape(256, &[(16, 8)]),
        shape(1024, &[(64, 16)]),
        shape(1024, &[(128, 8)]),
        shape(10_000, &[(10, 8)]),
        shape(100_000, &[(20, 10)]),
        shape(64, &[(1, 60)]),
        shape(64, &[(64, 1)]),
        shape(64, &[(1, 52), (3, 4)]),
        shape(128, &[(1, 112), (4, 4)]),
        shape(1024, &[(1, 1000), (4, 4)]),
    ]);
}

/// Shapes on which it was not.
fn others() {
    costs(&[
        shape(400, &[(30, 10)]),
        shape(5000, &[(25, 14)]),
        shape(2000, &[(200, 9)]),
        shape(900, &[(5, 8), (5, 10), (5, 13), (5, 15)]),
        shape(80, &[(11, 5)]),
        shape(48, &[(12, 4)]),
        shape(60, &[(30, 2)]),
        shape(200, &[(1, 190)]),
        shape(180, &[(3, 50)]),
        shape(120, &[(110, 1)]),
        shape(350, &[(1, 150), (3, 25), (4, 7), (3, 2), (2, 1)]),
    ]);
}

fn worst() {
    heading(&["n: terms×size", "Lies", "Extra MQ per lie", "Extra EQ per lie"]);
    let shapes = [shape(64, &[(1, 60)]), shape(64, &[(1, 52), (3, 4)]), shape(256, &[(16, 8)])];
    for (shape, lies) in shapes.iter().flat_map(|shape| [1, 4, 16].map(|lies| (shape, lies))) {
        let seeds = if lies == 1 && shape.vars() == 64 { 20 } else { 1 };
        let per_lie = |cost: fn(Counts) -> u64| {
            let extra = Trial::planted(shape, seeds).map(|trial| {
                let worst = trial.worst(LieSearch { lies, runs: 1200, cost });
                cost(worst.counts) - cost(worst.without_lies)
            });
            extra.max().unwrap_or(0) as f64 / lies as f64
        };
        let (membership, equivalence) = (per_lie(|c| c.membership), per_lie(|c| c.equivalence));
        println!("| {} | {lies} | {membership:.0} | {equivalence:.2} |", describe(shape));
    }
}

fn exceptions() {
    heading(&["n: terms×size", "MQ", "EQ", "Planted terms returned, of 72"]);
    for shape in [
        shape(64, &[(8, 4)]),
        shape(256, &[(16, 8)]),
        shape(10_000, &[(10, 8)]),
        shape(64, &[(1, 52), (3, 4)]),
        shape(64, &[(1, 60)]),
        shape(64, &[(64, 1)]),
    ] {
        let (mut runs, mut returned) = (Vec::new(), 0);
        for (trial, terms) in (0..72).map(|seed| Trial::with_exceptions(&shape, 16, seed)) {
            let run = trial.against(16, trial.strategy());
            returned += usize::from(run.terms(shape.vars()) == terms);
            runs.push(run);
        }
        println!("| {} | {} | {returned} |", describe(&shape), spreads(&runs));
    }
}

fn general() {
    const VARS: usize = 200;
    heading(&["Target", "MQ", "EQ", "Most terms returned"]);
    let row = |name: &str, target: &dyn Fn(u64) -> boolcore::Formula| {
        let runs = Vec::from_iter((0..72).map(|seed| {
            let trial = Trial::numbered(target(seed), VARS, seed);
            trial.run(&General::default(), 16, trial.strategy().liar(&trial.target))
        }));
        assert!(runs.iter().all(|run| run.outcome.status == Status::Exact));
        let most = runs.iter().map(|run| run.terms(VARS).terms.len()).max().unwrap_or(0);
        println!("| {name} | {} | {most} |", spreads(&runs));
    };
    for (signs, unate) in [("one sign", true), ("mixed signs", false)] {
        for sizes @ [count, size, shared] in [[8, 3, 12], [20, 5, 30]] {
            let name = format!("{count}×{size} over {shared} variables, {signs}");
            row(&name, &|seed| overlapping(sizes, unate, seed));
        }
    }
    row("XOR of 6 variables", &|_| "x3 ^ x50 ^ x77 ^ x90 ^ x120 ^ x199".parse().unwrap());
    let clauses = "(x1 | x20 | !x30) & (x40 | x50 | x60) & (x70 | !x80 | x90) & (x100 | x110)";
    row("CNF of clauses of 3, 3, 3 and 2", &|_| clauses.parse().unwrap());
}

fn time() {
    heading(&["n: terms×size", "Lies", "Seconds, teacher included", "MQ", "EQ"]);
    for (vars, terms) in
        [(256, (16, 8)), (20_000, (1000, 12)), (100_000, (20, 10)), (1_000_000, (20, 10))]
    {
        let (shape, mut seconds) = (shape(vars, &[terms]), Vec::new());
        let runs = Vec::from_iter(Trial::planted(&shape, 1).map(|trial| {
            let start = Instant::now();
            let run = trial.against(16, Strategy::Random);
            seconds.push(start.elapsed().as_secs_f64());
            run
        }));
        let (usual, most) = (median(&seconds), largest(&seconds));
        println!("| {} | 16 | {usual:.4} / {most:.4} | {} |", describe(&shape), spreads(&runs));
    }
}
