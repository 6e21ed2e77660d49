//! A model: applying, judging, saving and exporting it.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use rules::{ByRow, Dialect, Error, Form, Report, Review, SqlOptions};
use tables::{Finder, RawTable, Selection};

use crate::advice::{Summary, raised, raised_later, warnings};
use crate::arguments::{Page, from_json};
use crate::frame::Frame;
use crate::work;

/// A rule over named columns.
#[pyclass(frozen, module = "boollearn._native")]
pub(crate) struct Model(Arc<rules::Model>);

impl From<rules::Model> for Model {
    fn from(model: rules::Model) -> Self {
        Self(Arc::new(model))
    }
}

/// The distinct predictions for some rows, and each row's place among them.
#[derive(IntoPyObject)]
struct Predicted<'py> {
    places: Bound<'py, PyArray1<u32>>,
    classes: Bound<'py, PyArray1<usize>>,
    probabilities: Bound<'py, PyArray2<f64>>,
    /// The same for the reasons, if they are wanted.
    reasons: Option<(Vec<String>, Bound<'py, PyArray1<u32>>)>,
    warnings: Vec<String>,
}

/// A row of `rules_`.
#[derive(IntoPyObject)]
struct TermRow {
    conditions: String,
    literals: usize,
    /// One for each score, if the form has points.
    points: Vec<i32>,
    /// The class that it gives, if the form goes by the first term that holds.
    prediction: Option<usize>,
    /// By class.
    support: Vec<usize>,
}

#[pymethods]
impl Model {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        rules::Model::from_json(json).map(Self::from).map_err(raised)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| rules::Model::load(path)).map(Self::from).map_err(raised)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raised)
    }

    #[getter]
    fn label(&self) -> &str {
        &self.0.label().column
    }

    #[getter]
    fn classes(&self) -> &[String] {
        &self.0.label().classes
    }

    /// Whether the negative class stands for several values.
    #[getter]
    fn has_rest(&self) -> bool {
        self.0.label().rest.is_some()
    }

    #[getter]
    fn unheaded_width(&self) -> Option<usize> {
        self.0.unheaded_width()
    }

    fn class_of(&self, value: &str) -> Option<usize> {
        self.0.label().class_of(value)
    }

    /// The places of the columns that it reads, among those with these names.
    fn places_in(&self, names: Vec<String>) -> PyResult<Vec<usize>> {
        let finder = Finder::new(names.iter().map(String::as_str));
        let places = self.0.inputs().iter().map(|input| finder.all(input.name()));
        let mut places = places.collect::<Result<Vec<_>, _>>().map_err(raised)?.concat();
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }

    fn check_probabilities(&self) -> PyResult<()> {
        if self.0.has_probabilities() { Ok(()) } else { Err(raised(Error::NoProbabilities)) }
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        frame: Frame,
        has_reasons: bool,
        threads: usize,
    ) -> PyResult<Predicted<'py>> {
        let (model, is_brief) = (self.0.clone(), frame.rows < RawTable::FEW_ROWS);
        let predict = move || -> Result<_, Error> {
            let fields = model.fields();
            let selection = Selection { fields: Some(fields.clone()), ..Selection::default() };
            let table = frame.read(&selection)?.aligned(&fields)?;
            let notes = model.notes_on(&table)?;
            let reasons = has_reasons.then(|| model.explain(&table)).transpose()?;
            Ok((model.predict(&table)?, reasons, notes))
        };
        let predict = move || predict().map_err(raised_later);
        let (ByRow { distinct, places }, reasons, notes) = if is_brief {
            py.detach(predict)
        } else {
            work::on_threads(py, threads, |_| predict())
        }?;
        let probabilities = distinct.iter().flat_map(|own| own.probabilities.iter().copied());
        let width = if self.0.has_probabilities() { self.classes().len() } else { 0 };
        Ok(Predicted {
            places: places.into_pyarray(py),
            classes: PyArray1::from_iter(py, distinct.iter().map(|own| own.class)),
            probabilities: PyArray1::from_iter(py, probabilities)
                .reshape([distinct.len(), width])?,
            reasons: reasons.map(|reasons| (reasons.distinct, reasons.places.into_pyarray(py))),
            warnings: warnings(&notes),
        })
    }

    /// What `boollearn show` prints, with a labelled frame or without.
    fn review(
        &self,
        py: Python,
        frame: Option<Frame>,
        page: Option<Page>,
        threads: usize,
    ) -> PyResult<Summary> {
        page.iter().try_for_each(|page| Report::OUTPUT.check(&page.0)).map_err(raised)?;
        let model = rules::Model::clone(&self.0);
        work::on_threads(py, threads, move |control| {
            let review = match frame.map(|frame| frame.test_for(&[&model])).transpose()? {
                Some(data) => Review::with(model, &data).map_err(raised)?,
                None => Review::of(model),
            };
            if let Some((path, code)) = page.filter(|_| work::is_wanted(&control)) {
                review.report().reproduced_by(code).save(path).map_err(raised)?;
            }
            let (json, text) = (review.to_json().to_string(), review.to_string());
            Ok(Summary { json, text, warnings: warnings(&review.notes) })
        })
    }

    fn terms(&self) -> Vec<TermRow> {
        let form = self.0.form();
        let row = |(place, term): (usize, &rules::Term)| TermRow {
            conditions: self.0.term_words(term),
            literals: term.literals(),
            points: form.points(place).to_vec(),
            prediction: match form {
                Form::Causes(outcomes) | Form::List(outcomes) => Some(outcomes[place].class),
                _ => None,
            },
            support: match form {
                Form::List(outcomes) => outcomes[place].support.clone(),
                _ => term.support.clone(),
            },
        };
        self.0.terms().iter().enumerate().map(row).collect()
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn to_html(&self) -> String {
        self.0.card().to_html()
    }

    fn to_sql(
        &self,
        #[pyo3(from_py_with = from_json)] dialect: Dialect,
        table: String,
        id: Option<String>,
        probabilities: bool,
        lowercase: bool,
    ) -> PyResult<String> {
        let mut options = SqlOptions::default();
        (options.dialect, options.table, options.id) = (dialect, table, id);
        (options.probabilities, options.lowercase) = (probabilities, lowercase);
        self.0.to_sql(&options).map_err(raised)
    }

    fn to_python(&self) -> String {
        self.0.to_python()
    }

    fn to_pla(&self, py: Python) -> PyResult<String> {
        let model = self.0.clone();
        work::on_threads(py, 1, move |_| model.to_pla().map_err(raised))
    }
}
