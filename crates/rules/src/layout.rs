//! Text for a terminal: aligned tables, percentages, and the user's own text made harmless.

use std::fmt::{self, Display};

/// The user's text, with nothing in it that a terminal would act on.
pub fn escaped(text: &str) -> String {
    let shown =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect()
}

pub(crate) fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(parts).join(separator)
}

/// A share as a percentage. One that is not quite none or all is never rounded to it.
pub fn percent(share: f64) -> String {
    match format!("{:.1}%", 100.0 * share) {
        text if text == "0.0%" && share > 0.0 => "<0.1%".into(),
        text if text == "100.0%" && share < 1.0 => ">99.9%".into(),
        text => text,
    }
}

/// Names that are short enough to head the columns of a table, and still differ.
pub fn short_names(names: &[String]) -> Vec<String> {
    const LONGEST: usize = 16;
    let first_word = |name: &String| match name.chars().count() > LONGEST {
        true => name.split(' ').next().unwrap_or(name).chars().take(LONGEST).collect(),
        false => name.clone(),
    };
    let short = Vec::from_iter(names.iter().map(first_word));
    let differ = (0..short.len()).all(|place| !short[..place].contains(&short[place]));
    let shown = |name: &String| if name.is_empty() { "\"\"".into() } else { escaped(name) };
    if differ { &short[..] } else { names }.iter().map(shown).collect()
}

/// A table of text. It prints indented, with its columns aligned.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Each row's cells. A row may be short.
    pub rows: Vec<Vec<String>>,
    /// Whether the first row is a header.
    pub has_header: bool,
    /// The columns that hold text, and so are aligned to the left.
    pub text_columns: Vec<usize>,
}

impl Grid {
    /// A table with this header.
    pub fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        text_columns: &[usize],
    ) -> Self {
        Self {
            rows: vec![header.into_iter().map(Into::into).collect()],
            has_header: true,
            text_columns: text_columns.into(),
        }
    }

    pub(crate) fn holds_text(&self, column: usize) -> bool {
        self.text_columns.contains(&column)
    }

    /// Adds a row.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            // The formatter takes no wider padding, and no screen is so wide.
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0).min(1000)
        };
        let widths =
            Vec::from_iter((0..self.rows.iter().map(Vec::len).max().unwrap_or(0)).map(width));
        for row in &self.rows {
            let cell = |(column, (cell, &width)): (usize, (&String, &usize))| match self
                .holds_text(column)
            {
                true => format!("  {cell:<width$}"),
                false => format!("  {cell:>width$}"),
            };
            writeln!(
                f,
                "{}",
                String::from_iter(row.iter().zip(&widths).enumerate().map(cell)).trim_end()
            )?;
        }
        Ok(())
    }
}
