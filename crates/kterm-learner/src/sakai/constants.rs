//! The constants of Lemma 4, Figure 1 and Lemma 7.

use oracles::PacProblem;

/// β = εp^k / 2^(2k+1), the least mass of a set that LEARN must see (Lemma 4).
pub fn beta(problem: &PacProblem) -> f64 {
    let k = problem.k() as f64;
    problem.epsilon() * problem.p().powf(k) / (2.0 * k + 1.0).exp2()
}

/// γ = p/2, the least probability of either value of a free variable in such a set (Lemma 4).
pub fn gamma(problem: &PacProblem) -> f64 {
    problem.p() / 2.0
}

/// m, the examples of each class that Figure 1 draws, rounded up. It soon passes any integer type.
pub fn m(problem: &PacProblem) -> f64 {
    let (beta, gamma) = (beta(problem), gamma(problem));
    let factor = (32.0 / beta).max(4.0 / (3.0 * beta * gamma)).max(24.0 / problem.epsilon());
    (factor * (exponent(problem) * (2.0 * problem.vars() as f64).ln() - problem.delta().ln()))
        .ceil()
}

/// log10 of Lemma 7's bound on the time, n^(2^(k+4)k³) ln(n/δ) / (εp^(k+1)), without its constant.
pub fn lemma_7_log10(problem: &PacProblem) -> f64 {
    let (n, k) = (problem.vars() as f64, problem.k() as f64);
    exponent(problem) * n.log10() + ((n / problem.delta()).ln() / problem.epsilon()).log10()
        - (k + 1.0) * problem.p().log10()
}

/// 2^(k+4)k³.
fn exponent(problem: &PacProblem) -> f64 {
    let k = problem.k() as f64;
    (k + 4.0).exp2() * k.powi(3)
}
