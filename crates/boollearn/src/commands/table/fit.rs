//! `boollearn fit`.

use std::path::Path;
use std::time::Instant;

use anyhow::anyhow;
use kterm_learner::search::Progress;
use rules::{Dataset, Fit, Model, Report, Validating};

use super::advice::print_notes;
use super::fit_args::Args;
use super::shared::check_one_pipe;
use crate::failure::{CommandResult, Failure, exit_code};
use crate::{interrupt, output, progress};

pub(super) fn run(args: &Args, command_line: String) -> CommandResult {
    let settings = args.settings()?;
    check_paths(args)?;
    args.threads.apply()?;
    let (line, options) = (progress::line(), args.reading.options());
    line.set_message("reading");
    let data = Dataset::read(&args.data, &options, &args.roles())?;

    line.set_message("searching");
    let (searching, validating) = (line.clone(), line.clone());
    let control = interrupt::control()?
        .with_deadline(args.time_limit.map(|limit| Instant::now() + limit))
        .on_progress(move |now: &Progress| {
            searching.set_message(format!(
                "searching: {} terms, wrong on {} of {} rows",
                now.terms, now.errors, now.rows
            ));
        })
        .on_progress(move |_: &Validating| validating.set_message("testing on unseen rows"));
    line.suspend(|| print_notes(data.notes()));
    let mut fit = rules::fit_with(&data, &settings, &control)?;
    drop((line, control));

    // Whichever of these steps fails, the others are still done, so that the fit is not lost.
    let saved = args.output.as_ref().map(|path| fit.model.save(path));
    let tested = args.test.as_ref().map(|path| fit.test_on(path, &options));
    print_notes(&[fit.notes.clone(), fit.advice(&data)].concat());
    let reported =
        args.report.as_ref().map(|path| fit.report(&data).reproduced_by(command_line).save(path));
    fit.frontier.take_if(|_| !args.frontier);
    let printed = print(&fit, args.json);
    for result in [saved, tested, reported] {
        result.transpose()?;
    }
    printed?;
    Ok(exit_code(fit.status))
}

fn print(fit: &Fit, as_json: bool) -> std::io::Result<()> {
    if as_json {
        output::print_json(&fit.to_json())
    } else {
        output::print(|out| write!(out, "{fit}"))
    }
}

/// Refuses, before any work, a file that could not be read or written after it.
fn check_paths(args: &Args) -> CommandResult<()> {
    check_one_pipe(&args.data, args.test.as_deref())?;
    if let Some(test) = args.test.as_deref().filter(|&test| test != Path::new("-")) {
        test.metadata().map_err(|error| {
            Failure::bad_input(anyhow!("cannot read {}: {error}", test.display()))
        })?;
    }
    let absolute = |path: &Option<_>| path.as_ref().and_then(|path| std::path::absolute(path).ok());
    if args.output.is_some() && absolute(&args.output) == absolute(&args.report) {
        return Err(Failure::bad_input(anyhow!("--output and --report name the same file")));
    }
    args.output
        .iter()
        .try_for_each(|path| Model::OUTPUT.check(path))
        .map_err(rules::Error::from)?;
    Ok(args
        .report
        .iter()
        .try_for_each(|path| Report::OUTPUT.check(path))
        .map_err(rules::Error::from)?)
}
