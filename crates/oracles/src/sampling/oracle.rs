//! POS and NEG for a function of k terms, and the errors of a hypothesis.

use boolcore::{Columns, KTerm, Point};

use super::Distribution;
use super::diagram::{Diagram, Refusal};
use super::sampler::Sampler;
use crate::examples::multiset_by_columns;
use crate::{Error, ExampleOracle, Result, Rng};

/// A diagram of this many nodes costs about as much as a few thousand examples.
const CHEAP_NODES: usize = 1 << 16;
/// The largest diagram: with its samplers, about 300 MB.
const MAX_NODES: usize = 1 << 22;
/// The largest diagram that is cheaper than an estimate of the errors.
const MAX_ERROR_NODES: usize = 1 << 19;
/// The points drawn at once for rejection.
const BATCH: usize = 4096;
/// Rejection is left for conditioning when it keeps fewer points than this of a batch.
const FEW_KEPT: usize = BATCH / 64;
/// Rejection gives up after this many batches in a row with no point of the class.
const MAX_EMPTY_BATCHES: usize = 256;
/// The examples of each class behind an estimate: its standard error is at most 0.001.
const ESTIMATE_EXAMPLES: usize = 1 << 18;

/// The errors of a hypothesis h for a target f (Definition 1). An empty class has error 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassErrors {
    /// D⁺(f − h): the share of the positive examples that h denies.
    pub positive: f64,
    /// D⁻(h − f): the share of the negative examples that h affirms.
    pub negative: f64,
    /// Whether these are sums over all points. If not, they are estimates from 2^18 examples of
    /// each class.
    pub exact: bool,
}

impl ClassErrors {
    /// The larger of the two. h ε-approximates f when this is below ε.
    pub fn worst(&self) -> f64 {
        self.positive.max(self.negative)
    }
}

enum Method {
    /// A sampler for each class that has a point.
    Conditioning([Option<Sampler>; 2]),
    /// Draws from the whole distribution, and keeps the points of the class.
    Rejection(Sampler),
}

/// POS and NEG for a target under a distribution.
///
/// It conditions the distribution on the class, so an example costs the same however rare its
/// class is. That takes a graph of up to n · states · 2^k nodes; a target too tangled for it is
/// sampled by rejection, which is as exact but fails on a class rarer than about 2^-18.
pub struct Examples<'a> {
    target: &'a KTerm,
    distribution: &'a dyn Distribution,
    method: Method,
    rng: Rng,
}

impl<'a> Examples<'a> {
    /// Checks that the target is over the distribution's variables.
    pub fn new(
        target: &'a KTerm,
        distribution: &'a dyn Distribution,
        mut rng: Rng,
    ) -> Result<Self> {
        let conditioning = |max_nodes| -> Result<_> {
            let samplers = |diagram| [false, true].map(|label| Sampler::new(&diagram, [label]));
            Ok(diagram(distribution, [target], max_nodes)?.map(samplers).map(Method::Conditioning))
        };
        let method = match conditioning(CHEAP_NODES)? {
            Some(method) => method,
            None => {
                let whole = diagram(distribution, [], MAX_NODES)?;
                let whole = whole.and_then(|whole| Sampler::new(&whole, [])).ok_or_else(|| {
                    Error::Invalid(format!("the distribution has over {MAX_NODES} states in all"))
                })?;
                let positives = target.eval_columns(&whole.columns(BATCH, &mut rng)).count_ones();
                let lopsided = positives.min(BATCH - positives) < FEW_KEPT;
                let large = if lopsided { conditioning(MAX_NODES)? } else { None };
                large.unwrap_or(Method::Rejection(whole))
            }
        };
        Ok(Self { target, distribution, method, rng })
    }

    /// The errors of `hypothesis` on each class. It draws on none of the examples to come.
    pub fn errors(&self, hypothesis: &KTerm) -> Result<ClassErrors> {
        let joint = diagram(self.distribution, [self.target, hypothesis], MAX_ERROR_NODES)?;
        let error = |label: bool| match &joint {
            Some(joint) => {
                let class = joint.ln_weight(|[target, _]| target == label, |_, _| ());
                let wrong = joint.ln_weight(|values| values == [label, !label], |_, _| ());
                Ok(if class.is_finite() { (wrong - class).exp() } else { 0.0 })
            }
            None => self.estimate(hypothesis, label),
        };
        Ok(ClassErrors { positive: error(true)?, negative: error(false)?, exact: joint.is_some() })
    }

    fn estimate(&self, hypothesis: &KTerm, label: bool) -> Result<f64> {
        let mut rng = crate::stream(rand::Rng::next_u64(&mut self.rng.clone()), &["errors"]);
        let mut affirmed = 0;
        for _ in 0..ESTIMATE_EXAMPLES / BATCH {
            affirmed += match self.method.columns(self.target, label, BATCH, &mut rng) {
                Err(Error::EmptyClass { .. }) => return Ok(0.0),
                batch => hypothesis.eval_columns(&batch?).count_ones(),
            };
        }
        let affirmed = affirmed as f64 / ESTIMATE_EXAMPLES as f64;
        Ok(if label { 1.0 - affirmed } else { affirmed })
    }
}

/// The diagram, or nothing if it is too large.
fn diagram<const N: usize>(
    distribution: &dyn Distribution,
    functions: [&KTerm; N],
    max_nodes: usize,
) -> Result<Option<Diagram<N>>> {
    let vars = distribution.vars();
    let mut literals =
        functions.iter().flat_map(|kterm| kterm.terms()).flat_map(|term| term.iter());
    if let Some(literal) = literals.find(|literal| literal.var() >= vars) {
        return Err(Error::Invalid(format!(
            "{literal:?} is past the distribution's {vars} variables"
        )));
    }
    match Diagram::new(distribution, functions, max_nodes) {
        Ok(diagram) => Ok(Some(diagram)),
        Err(Refusal::TooLarge) => Ok(None),
        Err(Refusal::BadWeight { var, weight }) => Err(Error::Invalid(format!(
            "a weight must be above 0 and finite, and x{} has {weight}",
            var + 1
        ))),
    }
}

fn of_class(samplers: &[Option<Sampler>; 2], label: bool) -> Result<&Sampler> {
    samplers[usize::from(label)].as_ref().ok_or(Error::EmptyClass { label })
}

impl Method {
    fn columns(&self, target: &KTerm, label: bool, count: usize, rng: &mut Rng) -> Result<Columns> {
        let whole = match self {
            Self::Conditioning(samplers) => {
                return Ok(of_class(samplers, label)?.columns(count, rng));
            }
            Self::Rejection(whole) => whole,
        };
        let (mut kept, mut empty_batches) = (Vec::with_capacity(count), 0);
        let mut rows = (2 * count).next_multiple_of(64).min(BATCH);
        while empty_batches < MAX_EMPTY_BATCHES {
            let batch = whole.columns(rows, rng);
            let values = target.eval_columns(&batch);
            let before = kept.len();
            if values.iter().any(|value| value == label) {
                let labelled = batch.to_points().into_iter().zip(values.iter());
                let wanted = labelled.filter(|row| row.1 == label).map(|row| row.0);
                kept.extend(wanted.take(count - before));
            }
            if kept.len() == count {
                return Ok(Columns::from_points(&kept, batch.vars()));
            }
            empty_batches = if kept.len() == before { empty_batches + 1 } else { 0 };
            rows = (2 * rows).min(BATCH);
        }
        Err(Error::Oracle(format!(
            "the target has too many overlapping terms to condition on, and {} draws gave no {} example",
            MAX_EMPTY_BATCHES * BATCH,
            if label { "positive" } else { "negative" }
        )))
    }
}

impl ExampleOracle for Examples<'_> {
    fn example(&mut self, label: bool) -> Result<Point> {
        match &self.method {
            Method::Conditioning(samplers) => Ok(of_class(samplers, label)?.point(&mut self.rng)),
            _ => Ok(self.columns(label, 1)?.point(0)),
        }
    }

    fn columns(&mut self, label: bool, count: usize) -> Result<Columns> {
        self.method.columns(self.target, label, count, &mut self.rng)
    }

    fn multiset(&mut self, label: bool, count: u64) -> Result<Vec<(Point, u64)>> {
        match &self.method {
            Method::Conditioning(samplers) => {
                Ok(of_class(samplers, label)?.multiset(count, &mut self.rng))
            }
            _ => multiset_by_columns(self, label, count),
        }
    }
}
