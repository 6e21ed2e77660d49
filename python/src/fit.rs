//! Fitting a frame.

use oracles::Status;
use pyo3::prelude::*;
use rules::{Dataset, Report, Roles, Settings};
use tables::Selection;

use crate::advice::{Summary, raised, warnings};
use crate::arguments::{Page, deadline, from_json};
use crate::frame::Frame;
use crate::model::Model;
use crate::work;

/// The estimator's parameters, in the library's terms.
#[derive(FromPyObject)]
pub(crate) struct Request {
    #[pyo3(from_py_with = roles)]
    roles: Roles,
    #[pyo3(from_py_with = from_json)]
    settings: Settings,
    /// A report needs a frontier, which the summary has only if it was asked for.
    shows_frontier: bool,
    time_limit: Option<f64>,
    threads: usize,
}

/// Gives the model and its summary. A test or a report that fails after the search is the third
/// member, so that the fit is not lost.
#[pyfunction]
pub(crate) fn fit(
    py: Python,
    frame: Frame,
    unheaded_width: Option<usize>,
    request: Request,
    test: Option<Frame>,
    page: Option<Page>,
) -> PyResult<(Model, Summary, Option<PyErr>)> {
    page.iter().try_for_each(|page| Report::OUTPUT.check(&page.0)).map_err(raised)?;
    let Request { roles, settings, shows_frontier, time_limit, threads } = request;
    work::on_threads(py, threads, move |control| {
        let options = frame.options.clone();
        let raw = frame.read(&Selection::default()).map_err(raised)?;
        let raw = raw.with_unheaded_width(unheaded_width);
        let data = Dataset::from_raw(raw, &options, &roles).map_err(raised)?;
        let control = control.with_deadline(deadline(time_limit));
        let mut fit = rules::fit_with(&data, &settings, &control).map_err(raised)?;

        let tested =
            test.map(|test| fit.test_from(|selection| test.read(selection)).map_err(raised));
        let reported = page
            .filter(|_| work::is_wanted(&control))
            .map(|(path, code)| fit.report(&data).reproduced_by(code).save(path).map_err(raised));
        let mut warnings = warnings(&[data.notes(), &fit.notes, &fit.advice(&data)].concat());
        if fit.status == Status::Incomplete {
            warnings.push(format!("{}: {}", fit.status, fit.status_words()));
        }
        fit.frontier.take_if(|_| !shows_frontier);
        let summary = Summary { json: fit.to_json().to_string(), text: fit.to_string(), warnings };
        let failure = tested.into_iter().chain(reported).find_map(Result::err);
        Ok((Model::from(fit.model), summary, failure))
    })
}

fn roles(roles: &Bound<PyAny>) -> PyResult<Roles> {
    Ok(Roles {
        label: roles.get_item("label")?.extract()?,
        positive: roles.get_item("positive")?.extract()?,
        weights: roles.get_item("weights")?.extract()?,
        groups: roles.get_item("groups")?.extract()?,
        time: roles.get_item("time")?.extract()?,
        only: roles.get_item("only")?.extract()?,
        keep: roles.get_item("keep")?.extract()?,
        keeps_all: roles.get_item("keeps_all")?.extract()?,
    })
}
