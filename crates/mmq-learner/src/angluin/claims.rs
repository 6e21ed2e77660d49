//! The claims of Angluin (1994).

use boolcore::{Formula, Point};
use oracles::teaching::{Counterexamples, Honest, Lying, Query, Shape};
use oracles::{Bound, Claim, Result, Rng};
use rand::SeedableRng;

use super::{L, R, Start, StartingPoints, Walk, bounds, candidate_term, p, popular_value};

/// The paper's bounds on probabilities, each with a trial that measures it.
pub fn claims() -> Vec<Claim> {
    vec![popular(), coverage(), endpoint(), candidates(), visits(), crowding(), separation()]
}

/// A teacher of a planted target that spends its lies on answering true in place of false.
fn flatterer(shape: &Shape, lies: usize, rng: &mut Rng) -> Result<Lying<Honest>> {
    let target: Formula = shape.plant(rng).to_formula();
    let honest = Honest::new(&target, shape.vars(), Counterexamples::Sticky, Rng::from_rng(rng))?;
    let liar = |query: &Query, _: &mut Rng| query.lie_if(!query.truth);
    Ok(Lying::new(honest, lies, Box::new(liar), Rng::from_rng(rng)))
}

fn popular() -> Claim {
    let (n, l) = (20, 4);
    // Two terms of three hold on 15/64 of the points, so true is only just unpopular.
    let trial = move |rng: &mut Rng| {
        let mut teacher = flatterer(&Shape::new(n, [3, 3])?, l, rng)?;
        popular_value(&mut teacher, n, l, rng).map(Some)
    };
    Claim::rate("angluin-popular-value", Bound::AtMost(bounds::unpopular_value(n, l)), trial)
        .source("Angluin, section 4.2")
        .statement(format!(
            "The majority of R = {} answers is a value that holds on under 1/4 of the points \
             (n = {n}, ℓ = {l}, every lie in its favour).",
            R(l)
        ))
        .trials(4000)
}

fn coverage() -> Claim {
    let n = 16;
    let trial =
        move |rng: &mut Rng| Ok(Some(Walk::new(Point::zeros(n), rng).selects_every_dimension()));
    Claim::rate("angluin-walk-covers", Bound::AtLeast(1.0 - bounds::missed_dimension(n)), trial)
        .source("Angluin, section 4.4")
        .statement(format!("A walk of L = {} steps selects every dimension (n = {n}).", L(n)))
        .trials(4000)
}

fn endpoint() -> Claim {
    let n = 4;
    let trial = move |rng: &mut Rng| {
        let walk = Walk::new(Point::zeros(n), rng);
        Ok(walk.selects_every_dimension().then(|| walk.points().last() == Some(Point::zeros(n))))
    };
    Claim::rate("angluin-walk-ends-uniformly", Bound::Exactly(0.5f64.powi(n as i32)), trial)
        .source("Angluin, section 4.4")
        .statement(format!(
            "A walk that selects every dimension ends where it began, as often as at any other \
             point (n = {n})."
        ))
        .trials(4000)
}

fn candidates() -> Claim {
    let (n, l, walks) = (32, 2, 96);
    let enough = bounds::enough_candidates(n, l, walks);
    // Four terms of two are false on 32% of the points, so b = 0 is only just popular.
    let trial = move |rng: &mut Rng| {
        let mut teacher = flatterer(&Shape::new(n, [2; 4])?, l, rng)?;
        let (mut starts, mut found) = (StartingPoints::new(true, l), 0u32);
        for _ in 0..walks {
            let Start::Point(start) = starts.next(&mut teacher)? else { return Ok(None) };
            found += u32::from(candidate_term(&mut teacher, &Walk::new(start, rng))?.is_some());
        }
        Ok(Some(f64::from(found) < enough))
    };
    Claim::rate("angluin-candidates", Bound::AtMost(bounds::few_candidates(n, walks)), trial)
        .source("Angluin, sections 4.4 and 4.5")
        .statement(format!(
            "With b popular, M = {walks} walks give fewer than M(1 − 1/n)/8 − ℓ = {enough:.1} \
             candidate terms (n = {n}, ℓ = {l})."
        ))
        .trials(200)
}

/// Nₓ: of one walk from every point, the number that visit one point.
fn walks_through_a_point(n: usize, rng: &mut Rng) -> usize {
    let x = Point::zeros(n);
    Point::all(n).filter(|start| Walk::new(start.clone(), rng).points().any(|y| y == x)).count()
}

fn visits() -> Claim {
    let n = 7;
    let trial = move |rng: &mut Rng| Ok(Some(walks_through_a_point(n, rng) as f64));
    Claim::mean("angluin-visits", Bound::AtMost(L(n) as f64 + 1.0), trial)
        .source("Angluin, section 4.7")
        .statement(format!("The mean number of walks that visit a point, one from each (n = {n})."))
        .trials(500)
}

fn crowding() -> Claim {
    let n = 7;
    let most = 2 * (L(n) + 1);
    let trial = move |rng: &mut Rng| Ok(Some(walks_through_a_point(n, rng) > most));
    Claim::rate("angluin-crowded-point", Bound::AtMost(bounds::crowded_point(n)), trial)
        .source("Angluin, section 4.7")
        .statement(format!("Over 2(L + 1) = {most} of the 2ⁿ walks visit a point (n = {n})."))
        .trials(2000)
}

fn separation() -> Claim {
    let (n, walks) = (6, 16);
    let trial = move |rng: &mut Rng| {
        let all: Vec<Walk> = (0..walks).map(|_| Walk::new(Point::random(n, rng), rng)).collect();
        let near = |walk: &Walk| all.iter().filter(|other| walk.distance(other) <= 2).count() - 1;
        Ok(Some(all.iter().any(|walk| near(walk) as u128 > p(n))))
    };
    Claim::rate("angluin-separation", Bound::AtMost(bounds::crowded_walk(n, walks)), trial)
        .source("Angluin, section 4.7")
        .statement(format!(
            "One of M = {walks} walks has over p(n) = {} others within distance 2 (n = {n}). It \
             cannot happen below n = 25, where it would take 4·10⁷ walks.",
            p(n)
        ))
        .trials(100)
}
