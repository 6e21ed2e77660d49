//! The claims of Sakai, Takimoto and Maruoka (1995), and of our certificate.

use boolcore::{Bits, Columns, KTerm, Literal, Outer, Point, Term};
use oracles::sampling::{Distribution, Examples, Family, Markov, OuterKind, Product, Shape};
use oracles::{Bound, Claim, ExampleOracle, PacLearner, PacProblem, Result, Rng, Status};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::certificate::{CertifiedSearch, FreshTest, certify};
use crate::sakai::analysis::{Levels, Range};
use crate::sakai::{Candidates, Samples, Work, m};

const PAPER: &str = "Sakai, Takimoto and Maruoka";
const EPSILON: f64 = 0.1;
const DELTA: f64 = 0.2;
const LEARN_VARS: usize = 7;
/// The longer term is longer than k², so U has it only if a closure finds it.
const LEARN_TERMS: [usize; 2] = [2, 5];
const LEARN_TRIALS: u64 = 100;
/// The bad formula of the certificate's claims has exactly this error.
const BAD_ERROR: f64 = 0.125;
/// So many that the points of a sample have next to no mass.
const BAD_VARS: usize = 40;

/// The bounds of the paper and of the certificate, each with a trial that measures it.
pub fn claims() -> Vec<Claim> {
    let of_learn = [1.0, 0.5, 0.2].into_iter().flat_map(|p| [lemma_5(p), lemma_6(p), theorem_1(p)]);
    let of_certificate = [fresh_test(), bad_learner(), certified_search()];
    [true, false].map(definition_3).into_iter().chain(of_learn).chain(of_certificate).collect()
}

fn term(vars: impl IntoIterator<Item = usize>) -> Term {
    vars.into_iter().map(|var| Literal::new(var, true)).collect()
}

fn parity(terms: impl IntoIterator<Item = Term>) -> KTerm {
    KTerm::new(terms.into_iter().collect(), Outer::Odd).expect("parity takes any number of terms")
}

fn definition_3(label: bool) -> Claim {
    let chain = Markov::new(6, 0.7).expect("0.7 is a probability");
    let (f, event) = (parity([term([0, 2]), term([3, 5])]), term([1, 2]));
    let mass = |term: &Term| -> f64 {
        let points = Point::all(chain.vars()).filter(|v| f.eval(v) == label && term.eval(v));
        points.map(|v| chain.weight(&v)).sum()
    };
    let bound = Bound::Exactly(mass(&event) / mass(&Term::default()));
    let trial = move |rng: &mut Rng| {
        Ok(Some(event.eval(&Examples::new(&f, &chain, Rng::from_rng(rng))?.example(label)?)))
    };
    let oracle = if label { "POS" } else { "NEG" };
    Claim::rate(format!("sakai-{}", oracle.to_lowercase()), bound, trial)
        .source(format!("{PAPER}, Definition 3"))
        .statement(format!(
            "{oracle} gives a point of x2 & x3 as often as D does, given the label \
             (x1 & x3 ^ x4 & x6 under a Markov chain on 6 variables)."
        ))
        .trials(4000)
}

/// What one run of Figure 1 achieved.
struct Run {
    /// H has g̃(T̃) for W̃, and that is an ε/2-approximation.
    h_is_rich: bool,
    /// There was an output, and it is an ε-approximation.
    succeeded: bool,
}

fn run_figure_1(p: f64, rng: &mut Rng) -> Result<Run> {
    let problem =
        PacProblem::new(LEARN_VARS, LEARN_TERMS.len(), EPSILON, DELTA)?.with_smoothness(p)?;
    let f = Shape::new(LEARN_VARS, LEARN_TERMS, OuterKind::Random)?.plant(rng);
    let families = [Family::Product, Family::Bounded, Family::Markov, Family::Unkind];
    let distribution = families.choose(rng).expect("there are four").build(LEARN_VARS, p, rng)?;
    let mut examples = Examples::new(&f, &*distribution, Rng::from_rng(rng))?;

    let mut work = Work::new(u64::MAX);
    let samples = Samples::draw(&mut examples, LEARN_VARS, m(&problem) as u64)?;
    let candidates = Candidates::new(&problem, &samples, &mut work)?;
    let selection = candidates.first_h(&problem, &samples, &mut work)?;

    let w_tilde = Range::new(&f, &*distribution)?.w_tilde(EPSILON);
    let witness = Levels::new(&f, &w_tilde).approximation();
    Ok(Run {
        h_is_rich: candidates.h_contains(witness.terms())
            && examples.errors(&witness)?.worst() < EPSILON / 2.0,
        succeeded: selection.passed && examples.errors(&selection.h)?.worst() < EPSILON,
    })
}

/// A claim that `event` happens in a run of Figure 1, except with probability `risk`.
fn of_figure_1(
    result: &str,
    p: f64,
    risk: f64,
    text: &str,
    event: fn(Run) -> Option<bool>,
) -> Claim {
    let name = format!("sakai-{}-p{p}", result.to_lowercase().replace(' ', "-"));
    Claim::rate(name, Bound::AtLeast(1.0 - risk), move |rng| run_figure_1(p, rng).map(event))
        .source(format!("{PAPER}, {result}"))
        .statement(format!(
            "{text} (n = {LEARN_VARS}, terms of {} and {} literals, ε = {EPSILON}, δ = {DELTA}, \
             p = {p}, m as printed).",
            LEARN_TERMS[0], LEARN_TERMS[1]
        ))
        .trials(LEARN_TRIALS)
}

fn lemma_5(p: f64) -> Claim {
    let text = "H holds the ε/2-approximation of Lemma 2";
    of_figure_1("Lemma 5", p, DELTA / 2.0, text, |run| Some(run.h_is_rich))
}

fn lemma_6(p: f64) -> Claim {
    let text = "When H holds an ε/2-approximation, LEARN outputs an ε-approximation";
    of_figure_1("Lemma 6", p, DELTA / 2.0, text, |run| run.h_is_rich.then_some(run.succeeded))
}

fn theorem_1(p: f64) -> Claim {
    of_figure_1("Theorem 1", p, DELTA, "LEARN outputs an ε-approximation", |run| {
        Some(run.succeeded)
    })
}

/// A claim that `passes` seldom accepts a formula whose error is ε, the hardest to refuse. It is
/// given the term inside which the formula is wrong.
fn of_bad_formula(
    name: &str,
    risk: f64,
    passes: fn(&PacProblem, &Term, &mut Examples) -> Result<bool>,
) -> Claim {
    let (f, flaw, uniform) = (parity([term([0])]), term(0..4), Product::uniform(BAD_VARS));
    let trial = move |rng: &mut Rng| {
        let mut examples = Examples::new(&f, &uniform, Rng::from_rng(rng))?;
        passes(&PacProblem::new(BAD_VARS, 1, BAD_ERROR, DELTA)?, &flaw, &mut examples).map(Some)
    };
    Claim::rate(name, Bound::AtMost(risk), trial).source("The certificate").trials(1000)
}

fn fresh_test() -> Claim {
    let passes = |problem: &PacProblem, flaw: &Term, examples: &mut Examples| {
        FreshTest::patient(problem).run(&parity([term([0]), flaw.clone()]), examples)
    };
    of_bad_formula("certificate-one-test", DELTA, passes).statement(format!(
        "A formula with error ε on one class passes a test with risk δ (ε = {BAD_ERROR}, δ = {DELTA})."
    ))
}

fn bad_learner() -> Claim {
    const ROUNDS: usize = 6;
    let passes = |problem: &PacProblem, flaw: &Term, examples: &mut Examples| {
        let mut rounds = 0..ROUNDS;
        // Only a formula that fits its sample is tested, so this one mends the flaw at those points.
        let overfit = |sample: &Columns, _: &Bits| {
            rounds.next()?;
            let flawed = flaw.eval_columns(sample);
            let mended = flawed.iter_ones().map(|row| Term::of_point(&sample.point(row)));
            Some(parity([term([0]), flaw.clone()].into_iter().chain(mended)))
        };
        Ok(certify(problem, examples, overfit)?.status == Status::Certified)
    };
    of_bad_formula("certificate-bad-learner", DELTA / 2.0, passes).statement(format!(
        "A learner is certified that offers, in each of {ROUNDS} rounds, a formula that fits its \
         sample and has error ε elsewhere (ε = {BAD_ERROR}, δ = {DELTA})."
    ))
}

fn certified_search() -> Claim {
    let (n, k, size, p) = (30, 3, 3, 0.5);
    let trial = move |rng: &mut Rng| {
        let problem = PacProblem::new(n, k, EPSILON, DELTA)?.with_smoothness(p)?;
        let f = Shape::new(n, vec![size; k], OuterKind::Random)?.plant(rng);
        let distribution = Family::Unkind.build(n, p, rng)?;
        let mut examples = Examples::new(&f, &*distribution, Rng::from_rng(rng))?;
        let outcome = CertifiedSearch::default().learn(&problem, &mut examples, rng)?;
        let is_good = examples.errors(&outcome.formula)?.worst() < EPSILON;
        Ok(Some(outcome.status == Status::Certified && is_good))
    };
    Claim::rate("certificate-search", Bound::AtLeast(1.0 - DELTA), trial)
        .source("The certificate")
        .statement(format!(
            "The search returns a certified ε-approximation (n = {n}, {k} terms of {size} \
             literals, ε = {EPSILON}, δ = {DELTA}, the unkind distribution with p = {p})."
        ))
        .trials(200)
}
