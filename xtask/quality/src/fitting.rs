//! Measuring `fit` on rows that it did not see.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use rules::{Dataset, Roles};
use tables::Table;

use crate::case::{Case, Run, TIME, Trial, figures};

const FOLDS: usize = 5;

/// Fits some rows of a dataset, and tests on others.
fn trial(data: &Dataset, train: &[usize], test: &[usize]) -> Trial {
    let (train, test) = (data.subset(train), data.subset(test));
    Box::new(move |settings| {
        let start = ThreadTime::now();
        let model = rules::fit(&train, settings)?.model;
        let milliseconds = 1e3 * start.elapsed().as_secs_f64();
        let metrics = model.tally(&test)?.metrics(None);
        Ok(figures([
            ("error", 100.0 * metrics.error),
            ("auc", 100.0 * metrics.auc.unwrap_or(f64::NAN)),
            ("log_loss", metrics.log_loss.unwrap_or(f64::NAN)),
            ("literals", model.literals() as f64),
            (TIME, milliseconds),
        ]))
    })
}

/// Fits the first `train_rows` of a generated table, whose label is last, and tests on the rest.
pub(crate) fn holdout(name: &str, table: &Table, train_rows: usize, run: &Run) -> Result<Trial> {
    let (train, test) = (Vec::from_iter(0..train_rows), Vec::from_iter(train_rows..table.rows()));
    if let Some(folder) = run.write.as_ref().map(|folder| folder.join(name)) {
        fs::create_dir_all(&folder)?;
        write_csv(&folder.join("train.csv"), table, &train)?;
        write_csv(&folder.join("test.csv"), table, &test)?;
    }
    let data = Dataset::new(table, &Roles::default())?;
    Ok(trial(&data, &train, &test))
}

/// No generated cell needs quotes.
fn write_csv(path: &Path, table: &Table, rows: &[usize]) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(
        file,
        "{}",
        Vec::from_iter(table.columns().iter().map(|column| column.name())).join(",")
    )?;
    for &row in rows {
        let cells = table.columns().iter().map(|column| column.text(row).unwrap_or_default());
        writeln!(file, "{}", Vec::from_iter(cells).join(","))?;
    }
    Ok(file.flush()?)
}

/// A case for each CSV file of these folders. Row i is tested in fold i mod 5.
pub(crate) fn folders(folders: &[PathBuf]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for folder in folders {
        let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "csv"));
        paths.sort();
        for path in paths {
            let data = Dataset::read(&path, &Default::default(), &Roles::default())?;
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let group = if data.label().classes.len() > 2 {
                format!("{name}-classes")
            } else {
                name.into()
            };
            let in_folds = move |run: &Run| {
                // Another seed deals the rows otherwise.
                let fold_of =
                    |row: usize| (row + (run.seed as usize - 1) * (row / FOLDS).pow(2) / 3) % FOLDS;
                let fold = |fold: usize| {
                    let (test, train): (Vec<_>, Vec<_>) =
                        (0..data.rows()).partition(|&row| fold_of(row) == fold);
                    trial(&data, &train, &test)
                };
                Ok((0..FOLDS).map(fold).collect())
            };
            cases.push(Case::new(
                &group,
                &path.file_stem().unwrap_or_default().to_string_lossy(),
                in_folds,
            ));
        }
    }
    cases.sort_by(|left, right| left.group.cmp(&right.group));
    Ok(cases)
}
