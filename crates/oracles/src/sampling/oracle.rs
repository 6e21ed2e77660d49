//! POS and NEG for a function of k terms, and the errors of a hypothesis.

use boolcore::{Columns, KTerm, Point};

use super::Distribution;
use super::rejection::{BATCH, Rejection};
use super::sampler::Sampler;
use super::weighted::{MAX_NODES, WeightedDiagram};
use crate::examples::multiset_by_columns;
use crate::{Error, ExampleOracle, Result, Rng};

/// A diagram of this many nodes costs about as much as a few thousand examples.
const CHEAP_NODES: usize = 1 << 16;
/// The largest diagram that is cheaper than an estimate of the errors.
const MAX_ERROR_NODES: usize = 1 << 19;
/// The examples of each class behind an estimate: its standard error is at most 0.001.
const ESTIMATE_EXAMPLES: usize = 1 << 18;

/// The errors of a hypothesis h for a target f (Definition 1). An empty class has error 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassErrors {
    /// D⁺(f − h): the share of the positive examples that h denies.
    pub positive: f64,
    /// D⁻(h − f): the share of the negative examples that h affirms.
    pub negative: f64,
    /// Whether these are sums over all points, to 12 digits. If not, they are estimates from 2^18
    /// examples of each class, or from 2^12 of a class that takes over 32 tries an example.
    pub exact: bool,
}

impl ClassErrors {
    /// The larger of the two. h ε-approximates f when this is below ε.
    pub fn worst(&self) -> f64 {
        self.positive.max(self.negative)
    }
}

/// Drops the digits that logarithms blur, so that an error of exactly ε is not taken for less.
fn rounded(chance: f64) -> f64 {
    format!("{chance:.11e}").parse().expect("a float's text is a float")
}

/// Where the examples of one class come from.
enum Source {
    Empty,
    Conditioning(Sampler),
    Rejection(Rejection),
}

impl Source {
    fn conditioning(diagram: &WeightedDiagram<1>, label: bool) -> Self {
        Sampler::new(diagram, [label]).map_or(Self::Empty, Self::Conditioning)
    }

    /// For a target with no cheap diagram: rejection if it keeps enough points, else a costly
    /// diagram, else rejection all the same.
    fn tangled(
        target: &KTerm,
        distribution: &dyn Distribution,
        label: bool,
        rng: &mut Rng,
    ) -> Result<Self> {
        let rejection = Rejection::best(target, distribution, label, rng)?;
        let diagram = if rejection.is_quick() {
            None
        } else {
            WeightedDiagram::new(distribution, [target], MAX_NODES)?
        };
        Ok(diagram
            .map_or(Self::Rejection(rejection), |diagram| Self::conditioning(&diagram, label)))
    }

    fn columns(&self, target: &KTerm, label: bool, count: usize, rng: &mut Rng) -> Result<Columns> {
        match self {
            Self::Empty => Err(Error::EmptyClass { label }),
            Self::Conditioning(sampler) => Ok(sampler.columns(count, rng)),
            Self::Rejection(rejection) => rejection.columns(target, count, rng),
        }
    }
}

/// POS and NEG for a target under a distribution.
///
/// It conditions the distribution on the class, so an example costs the same however rare its
/// class is. That takes a graph that doubles with each term that overlaps or, under a distribution
/// with states, interleaves with the others. Past a dozen such terms it draws by rejection, which
/// is as exact, from inside the terms if the class lies there. It fails, with [`Error::Oracle`],
/// only if even that keeps under about one point in 2^18.
pub struct Examples<'a> {
    target: &'a KTerm,
    distribution: &'a dyn Distribution,
    /// NEG, then POS.
    sources: [Source; 2],
    rng: Rng,
}

impl<'a> Examples<'a> {
    /// Checks that the target is over the distribution's variables.
    pub fn new(
        target: &'a KTerm,
        distribution: &'a dyn Distribution,
        mut rng: Rng,
    ) -> Result<Self> {
        let cheap = WeightedDiagram::new(distribution, [target], CHEAP_NODES)?;
        let mut source = |label| match &cheap {
            Some(diagram) => Ok(Source::conditioning(diagram, label)),
            None => Source::tangled(target, distribution, label, &mut rng),
        };
        Ok(Self { target, distribution, sources: [source(false)?, source(true)?], rng })
    }

    /// The errors of `hypothesis` on each class. It draws on none of the examples to come.
    pub fn errors(&self, hypothesis: &KTerm) -> Result<ClassErrors> {
        let joint =
            WeightedDiagram::new(self.distribution, [self.target, hypothesis], MAX_ERROR_NODES)?;
        let error = |label: bool| match &joint {
            Some(joint) => {
                Ok(rounded(joint.ln_chance(|[_, h]| h != label, |[f, _]| f == label).exp()))
            }
            None => self.estimate(hypothesis, label),
        };
        Ok(ClassErrors { positive: error(true)?, negative: error(false)?, exact: joint.is_some() })
    }

    fn estimate(&self, hypothesis: &KTerm, label: bool) -> Result<f64> {
        let mut rng = crate::stream(rand::Rng::next_u64(&mut self.rng.clone()), &["errors"]);
        let source = &self.sources[usize::from(label)];
        let is_slow = matches!(source, Source::Rejection(rejection) if !rejection.is_quick());
        let (mut affirmed, count) = (0, if is_slow { BATCH } else { ESTIMATE_EXAMPLES });
        for _ in 0..count / BATCH {
            affirmed += match source.columns(self.target, label, BATCH, &mut rng) {
                Err(Error::EmptyClass { .. }) => return Ok(0.0),
                batch => hypothesis.eval_columns(&batch?).count_ones(),
            };
        }
        let affirmed = affirmed as f64 / count as f64;
        Ok(if label { 1.0 - affirmed } else { affirmed })
    }
}

impl ExampleOracle for Examples<'_> {
    fn example(&mut self, label: bool) -> Result<Point> {
        match &self.sources[usize::from(label)] {
            Source::Conditioning(sampler) => Ok(sampler.point(&mut self.rng)),
            _ => Ok(self.columns(label, 1)?.point(0)),
        }
    }

    fn columns(&mut self, label: bool, count: usize) -> Result<Columns> {
        self.sources[usize::from(label)].columns(self.target, label, count, &mut self.rng)
    }

    fn multiset(&mut self, label: bool, count: u64) -> Result<Vec<(Point, u64)>> {
        match &self.sources[usize::from(label)] {
            Source::Conditioning(sampler) => Ok(sampler.multiset(count, &mut self.rng)),
            _ => multiset_by_columns(self, label, count),
        }
    }
}
