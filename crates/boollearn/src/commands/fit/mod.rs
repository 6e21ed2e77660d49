//! `boollearn fit`.

mod advice;
mod args;
mod confusion;
mod findings;
mod folds;
mod frontier;
mod sakai;
mod text;
mod train;
mod wording;

use std::path::Path;
use std::time::Instant;

use anyhow::anyhow;
use boolcore::Bits;
use indicatif::ProgressBar;
use kterm_learner::fit::Options;
use kterm_learner::search::Progress;
use tables::encode::is_identifier;
use tables::{Column, Dataset, LabelOptions, Model, ReadOptions, Table};

pub(crate) use self::args::Args;
use self::confusion::Confusion;
use self::findings::{Cover, Findings, Unseen};
use self::sakai::Sakai;
use self::train::Trainer;
use crate::failure::{CommandResult, Failure, exit_code};
use crate::{output, progress};

pub(super) fn run(args: Args) -> CommandResult {
    let sakai = Sakai::chosen(&args)?;
    check_paths(&args)?;
    args.threads.apply()?;
    let line = progress::line();
    line.set_message("reading");
    let label = LabelOptions { column: args.label.clone(), positive: args.positive.clone() };
    let dataset =
        Dataset::read(&args.data, &args.reading.options(), &label).map_err(Failure::bad_input)?;
    line.suspend(|| dataset.inputs.notes().iter().for_each(output::note));
    let findings = analyse(&dataset, &args, sakai, &line)?;
    drop(line);
    advice::notes(&findings, &dataset.inputs).iter().for_each(output::note);

    // A rule that cannot be saved is still printed, and one that cannot be printed is still saved.
    let saved = args.output.as_ref().map(|path| findings.model.save(path));
    let printed = match args.json {
        true => output::print_json(&findings.to_json()),
        false => output::print(|out| text::write(out, &findings, &dataset.inputs)),
    };
    saved.transpose().map_err(Failure::bad_input)?;
    printed?;
    Ok(exit_code(findings.status))
}

/// Where the rows come from that a rule is judged on: a file, or else folds.
struct Judge<'a> {
    test: Option<&'a Path>,
    reading: ReadOptions,
    folds: Vec<Bits>,
}

fn analyse(
    dataset: &Dataset,
    args: &Args,
    sakai: Option<Sakai>,
    line: &ProgressBar,
) -> CommandResult<Findings> {
    let start = Instant::now();
    let (inputs, left_out) = choose_inputs(&dataset.inputs, &args.keep)?;
    for name in &left_out {
        line.suspend(|| {
            output::note(format_args!(
                "{name:?} looks like an identifier and is not an input; --keep uses it"
            ))
        });
    }
    let shown = line.clone();
    let control = oracles::Control::default().on_progress(move |now: &Progress| {
        shown.set_message(format!(
            "searching: {} terms, wrong on {} of {} rows",
            now.terms, now.errors, now.rows
        ));
    });
    let options = Options {
        max_terms: args.k.or(args.max_k).map_or(usize::MAX, usize::from),
        use_all_terms: args.k.is_some(),
        max_literals: args.max_literals.unwrap_or(usize::MAX),
        balanced: args.balanced,
        seed: args.seed,
        deadline: args.time_limit.map(|limit| start + limit),
        control: None,
    };
    let trainer = Trainer::new(dataset, &inputs, &options);
    let train = |rows: &Bits, options: &Options| match sakai {
        Some(sakai) => sakai.train(&trainer, rows, options.deadline),
        None => Ok(trainer.train(rows, options)),
    };
    let all = Bits::ones(dataset.labels.len());
    let trained = train(&all, &Options { control: Some(&control), ..options })?;
    let fit_seconds = start.elapsed().as_secs_f64();

    line.set_message("testing on unseen rows");
    let rule = &trained.rule;
    let model = Model::new(dataset, &rule.conditions, &rule.formula).map_err(Failure::run)?;
    let columns = rule.columns(&dataset.inputs);
    let fitted = Confusion::new(&rule.formula.eval_columns(&columns), &dataset.labels);
    let is_exact = fitted.error() == 0.0;
    let mut judge =
        Judge { test: args.test.as_deref(), reading: args.reading.options(), folds: Vec::new() };
    let unseen = match judge.test {
        Some(path) => Unseen::TestFile(test_confusion(&model, path, &judge.reading)?),
        None if trainer.is_truth_table() || is_exact && trainer.is_exhaustive() => {
            Unseen::NoSuchRows
        }
        None if options.is_late() => Unseen::Unknown,
        None => {
            judge.folds = folds::deal(&dataset.labels, is_exact, args.seed);
            let results = folds::run(&judge.folds, |fitted, held| {
                let trained = train(fitted, &options).ok().filter(|trained| !trained.timed_out)?;
                Some(trainer.confusion(&trained.rule, held))
            });
            results.map_or(Unseen::Unknown, |all| {
                Unseen::HeldOut(all.into_iter().sum(), judge.folds.len())
            })
        }
    };
    let frontier =
        args.frontier.then(|| frontier::sizes(&trainer, &judge, &options)).transpose()?;
    if options.is_late() {
        let cut_short = if trained.timed_out { "search" } else { "tests on unseen rows" };
        line.suspend(|| output::note(format_args!("the time limit ended the {cut_short}")));
    }

    let covers =
        rule.formula.terms().iter().map(|term| Cover::new(&term.eval_columns(&columns), dataset));
    Ok(Findings {
        model,
        status: trained.status,
        timed_out: trained.timed_out,
        balanced: args.balanced,
        limited: options.max_terms.min(options.max_literals) < usize::MAX,
        covers: covers.collect(),
        train: fitted,
        unseen,
        frontier,
        left_out,
        fit_seconds,
    })
}

/// The columns that may be inputs, and the names of the identifiers.
fn choose_inputs<'a>(
    table: &'a Table,
    keep: &[String],
) -> CommandResult<(Vec<&'a Column>, Vec<String>)> {
    let find = |name: &String| {
        table
            .column(name)
            .map(Column::name)
            .ok_or_else(|| anyhow!("--keep: no input column is named {name:?}"))
    };
    let kept: Vec<&str> =
        keep.iter().map(find).collect::<Result<_, _>>().map_err(Failure::bad_input)?;
    let (mut inputs, mut left_out) = (Vec::new(), Vec::new());
    for (index, column) in table.columns().iter().enumerate() {
        if is_identifier(table, index) && !kept.contains(&column.name()) {
            left_out.push(column.name().to_owned());
        } else {
            inputs.push(column);
        }
    }
    Ok((inputs, left_out))
}

fn test_confusion(model: &Model, path: &Path, reading: &ReadOptions) -> CommandResult<Confusion> {
    let test = model.read_labelled(path, reading).map_err(Failure::bad_input)?;
    Ok(Confusion::new(&model.predict(&test.inputs).map_err(Failure::bad_input)?, &test.labels))
}

/// Refuses, before any work, a test table that cannot be read and a model in place of a table.
fn check_paths(args: &Args) -> CommandResult<()> {
    let piped = |path: &Path| path == Path::new("-");
    if let Some(test) = &args.test {
        if piped(test) && (piped(&args.data) || args.frontier) {
            return Err(Failure::bad_input(anyhow!(
                "standard input can be read only once, so --test needs a file"
            )));
        }
        if let (false, Err(error)) = (piped(test), test.metadata()) {
            return Err(Failure::bad_input(anyhow!("cannot read {}: {error}", test.display())));
        }
    }
    let output = args.output.as_ref().and_then(|path| path.canonicalize().ok());
    let overwritten =
        |table: &&std::path::PathBuf| output.is_some() && table.canonicalize().ok() == output;
    match [&args.data].into_iter().chain(&args.test).find(overwritten) {
        Some(table) => Err(Failure::bad_input(anyhow!(
            "--output would overwrite the table {}",
            table.display()
        ))),
        None => Ok(()),
    }
}
