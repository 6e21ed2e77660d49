//! Learning a callable's function, and using what was learned.

use std::path::PathBuf;

use boolcore::formats::OutputFile;
use boolcore::{Formula, Point};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use oracles::Answer;
use oracles::blackbox::{self, Note, Report, Settings};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::advice::{Summary, raised};
use crate::arguments::invalid;
use crate::callable::with_oracle;

/// The most points in one matrix.
const MATRIX_ROWS: usize = 1 << 12;

/// The arguments of `infer`. The library has a default for those that are not given.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    vars: usize,
    learner: Option<String>,
    epsilon: Option<f64>,
    delta: Option<f64>,
    lie_bound: usize,
    max_queries: Option<u64>,
    examples: Vec<Vec<bool>>,
    seed: Option<u64>,
    time_limit: Option<f64>,
    threads: usize,
    vectorized: bool,
}

impl Request {
    fn settings(&self) -> Settings {
        let mut settings = Settings::new(self.vars);
        settings.epsilon = self.epsilon.unwrap_or(settings.epsilon);
        settings.delta = self.delta.unwrap_or(settings.delta);
        settings.lie_bound = self.lie_bound;
        settings.max_queries = self.max_queries.unwrap_or(settings.max_queries);
        settings.examples = self.examples.iter().map(|x| x.iter().copied().collect()).collect();
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings
    }
}

/// `ask` takes a list of tuples, or a matrix. For each point it gives the value of each output.
#[pyfunction]
pub(crate) fn infer(py: Python, ask: Py<PyAny>, request: Request) -> PyResult<Summary> {
    let ask = |py: Python, points: &[Point]| {
        let replies = if request.vectorized {
            let cells = PyArray1::from_iter(py, points.iter().flat_map(Point::iter));
            ask.call1(py, (cells.reshape([points.len(), request.vars])?,))
        } else {
            let tuples = points.iter().map(|x| PyTuple::new(py, Vec::from_iter(x.iter())));
            ask.call1(py, (tuples.collect::<PyResult<Vec<_>>>()?,))
        };
        let replies: Vec<Vec<Option<bool>>> = replies?.extract(py)?;
        let answers = |reply: Vec<_>| Vec::from_iter(reply.into_iter().map(Answer::from));
        Ok(replies.into_iter().map(answers).collect())
    };
    let name = request.learner.as_deref().unwrap_or(boollearn::DEFAULT_BOX_LEARNER);
    let learner = boollearn::registry().exact_learner(name).map_err(invalid)?;
    let batch = if request.vectorized { MATRIX_ROWS } else { request.threads };
    let report = with_oracle(py, ask, batch, request.time_limit, |oracle, control| {
        let report = blackbox::infer(&*learner, &request.settings(), oracle, control)?;
        report.error.clone().map_or(Ok(report), Err)
    })?;
    Ok(Summary {
        json: serde_json::to_string(&report).map_err(invalid)?,
        text: report.to_string(),
        warnings: report.notes().iter().map(|note| advice(note, &report)).collect(),
    })
}

fn advice(note: &Note, report: &Report) -> String {
    match note {
        Note::OneValueOnly(outputs) => {
            let subject = match report.outputs.len() {
                1 => "the function".into(),
                _ => format!("each of the outputs at {outputs:?}"),
            };
            format!(
                "{subject} showed one value only, and the other may just be rare; if you know \
                 points that have it, give them as examples"
            )
        }
        Note::RareValueLeftOut(outputs) => format!(
            "the outputs at {outputs:?} showed both values, but the rare one was left out as noise \
             or lies; if it is real, give examples of it and no lie_bound"
        ),
        Note::LongWithoutLies => "the formula is long; if the function is always wrong at a few \
                                  points, a lie_bound may give a short one"
            .into(),
        Note::LiesPastBound => "more answers look like lies than lie_bound allows, and the \
                                certificate holds only within that bound; if they are lies, raise it"
            .into(),
        Note::LiesHideEpsilon => "there are too few inputs to tell so many lies from an error of \
                                  epsilon; lower lie_bound or raise epsilon"
            .into(),
        Note::CertificateNeeds(more) => format!(
            "a certificate needs at least {more} more queries, or several times that if the \
             function often lies; raise max_queries or epsilon"
        ),
        Note::LooksRandom => "the function often gives both values for one point".into(),
        Note::NoShortRule => "the budget is spent on a long formula; max_queries raises it, but \
                              the function may have no short rule, or need a lie_bound"
            .into(),
        Note::BudgetSpent => "the budget of queries is spent; max_queries raises it".into(),
        Note::MostlyUnanswered => "the function returned None too often to be learned".into(),
        Note::GaveUp => "the answers fit no formula that the learner could find; if the function \
                         may lie, give a lie_bound"
            .into(),
    }
}

/// A formula for each output.
#[pyclass(frozen, module = "boollearn._native")]
pub(crate) struct Formulas {
    outputs: Vec<Formula>,
    vars: usize,
}

#[pymethods]
impl Formulas {
    #[new]
    fn new(texts: Vec<String>, vars: usize) -> PyResult<Self> {
        let outputs = texts.iter().map(|text| text.parse().map_err(invalid));
        Ok(Self { outputs: outputs.collect::<PyResult<_>>()?, vars })
    }

    fn __getnewargs__(&self) -> (Vec<String>, usize) {
        (self.outputs.iter().map(Formula::to_string).collect(), self.vars)
    }

    fn at(&self, point: Vec<bool>) -> Vec<bool> {
        let point = Point::from_iter(point);
        self.outputs.iter().map(|formula| formula.eval(&point)).collect()
    }

    /// For each row of `points`, the value of each output.
    fn at_rows<'py>(
        &self,
        points: PyReadonlyArray2<'py, bool>,
    ) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let (py, points, mut values) = (points.py(), points.as_array(), Vec::new());
        for point in points.rows() {
            py.check_signals()?;
            values.extend(self.at(point.to_vec()));
        }
        values.into_pyarray(py).reshape([points.nrows(), self.outputs.len()])
    }

    fn save(&self, py: Python, path: PathBuf, status: &str) -> PyResult<()> {
        py.detach(|| OutputFile::new(&path)?.write(&self.outputs, self.vars, status))
            .map_err(raised)
    }
}
