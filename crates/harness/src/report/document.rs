//! A report as blocks, which become the page, its Markdown twin and tables for a terminal.

use std::fmt::{self, Display};

use askama::Template;

use super::key::Signs;
use crate::directory::PLOTS;

#[derive(Template)]
#[template(path = "report.html")]
pub(super) struct Document {
    pub(super) title: String,
    pub(super) lead: String,
    pub(super) opening: Vec<Block>,
    pub(super) details: Vec<Section>,
}

/// A part that the page shows only on a click.
pub(super) struct Section {
    pub(super) title: String,
    /// The line that shows beside the title.
    pub(super) gist: String,
    pub(super) blocks: Vec<Block>,
}

pub(super) enum Block {
    Text(String),
    Findings(Vec<Finding>),
    Cards(Vec<Card>),
    Figure(Figure),
    Table(Table),
    Code(String),
}

/// One sentence or a few, on one subject.
pub(super) struct Finding {
    pub(super) subject: String,
    pub(super) text: String,
    /// Whether something went wrong.
    pub(super) alarming: bool,
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.text)
    }
}

/// One plot under one sentence.
pub(super) struct Card {
    pub(super) title: String,
    pub(super) sentence: String,
    pub(super) panel: Option<Panel>,
    /// What the spec's author says of the study, or nothing.
    pub(super) note: String,
    pub(super) caption: String,
}

/// Panels that share a caption.
pub(super) struct Figure {
    pub(super) caption: String,
    pub(super) panels: Vec<Panel>,
    pub(super) signs: Signs,
}

#[derive(Clone)]
pub(super) struct Panel {
    pub(super) file: String,
    pub(super) description: String,
    pub(super) svg: String,
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) caption: String,
    /// Each column's heading, and whether it holds figures.
    pub(super) columns: Vec<(String, bool)>,
    pub(super) rows: Vec<Vec<String>>,
    /// Whether its cells are sentences.
    pub(super) prose: bool,
    /// Whether the page shows it only on a click.
    pub(super) folded: bool,
}

impl Table {
    /// A table of no rows, with columns of words and then columns of figures.
    pub(super) fn new(
        caption: impl Into<String>,
        words: impl IntoIterator<Item = impl Into<String>>,
        figures: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let words = words.into_iter().map(|heading| (heading.into(), false));
        let columns = words.chain(figures.into_iter().map(|heading| (heading.into(), true)));
        Self { caption: caption.into(), columns: columns.collect(), ..Self::default() }
    }

    /// The same table without the columns that have nothing in them.
    pub(super) fn compact(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| ["", super::format::NONE].contains(&row[column].as_str()))
            {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    fn headings(&self) -> Vec<String> {
        self.columns.iter().map(|(heading, _)| heading.clone()).collect()
    }
}

/// The table in aligned columns, for a terminal.
impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let headings = self.headings();
        let lines = || [&headings].into_iter().chain(&self.rows);
        let width = |column: usize| lines().map(|line| line[column].chars().count()).max();
        let widths: Vec<_> = (0..headings.len()).filter_map(width).collect();
        for line in lines() {
            let cells = line.iter().zip(&widths).zip(&self.columns);
            let pad = |((cell, &width), (_, figures)): ((&String, &usize), &(String, bool))| {
                if *figures { format!("{cell:>width$}") } else { format!("{cell:width$}") }
            };
            writeln!(f, "{}", cells.map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

impl Document {
    pub(super) fn panels(&self) -> impl Iterator<Item = &Panel> {
        self.details.iter().flat_map(Section::panels)
    }

    pub(super) fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", escaped(&self.title)), escaped(&self.lead)];
        parts.extend(self.opening.iter().map(Block::markdown));
        for section in &self.details {
            parts.extend([
                format!("## {}", escaped(&section.title)),
                format!("In short: {}", escaped(&section.gist)),
            ]);
            parts.extend(section.blocks.iter().map(Block::markdown));
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }
}

impl Section {
    pub(super) fn new(
        title: impl Into<String>,
        gist: impl Into<String>,
        blocks: impl Into<Vec<Block>>,
    ) -> Self {
        Self { title: title.into(), gist: gist.into(), blocks: blocks.into() }
    }

    fn panels(&self) -> impl Iterator<Item = &Panel> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Figure(figure) => figure.panels.as_slice(),
            _ => &[],
        })
    }
}

impl Panel {
    fn markdown(&self) -> String {
        format!("![{}]({PLOTS}/{})", escaped(&self.description), self.file)
    }
}

impl Block {
    fn markdown(&self) -> String {
        let lines: Vec<String> = match self {
            Self::Text(text) => vec![escaped(text)],
            Self::Findings(findings) => {
                let item = |Finding { subject, text, .. }: &Finding| {
                    format!("- **{}:** {}", escaped(subject.trim()), escaped(text))
                };
                findings.iter().map(item).collect()
            }
            Self::Cards(cards) => {
                let card = |Card { title, sentence, panel, note, caption }: &Card| {
                    let caption = format!("{note} {caption}");
                    let [title, sentence, caption] =
                        [title.trim(), sentence, caption.trim()].map(escaped);
                    let image = panel.as_ref().map_or(String::new(), Panel::markdown);
                    format!("**{title}:** {sentence}\n\n{image}\n\n{caption}")
                };
                vec![cards.iter().map(card).collect::<Vec<_>>().join("\n\n")]
            }
            Self::Figure(Figure { caption, panels, .. }) => panels
                .iter()
                .map(Panel::markdown)
                .chain([String::new(), escaped(caption)])
                .collect(),
            Self::Table(table) => {
                let line = |cells: &Vec<String>| {
                    cells
                        .iter()
                        .fold("|".to_owned(), |line, cell| line + " " + &escaped(cell) + " |")
                };
                let rule = table
                    .columns
                    .iter()
                    .map(|&(_, figures)| if figures { "---:|" } else { "---|" });
                let rule = format!("|{}", rule.collect::<String>());
                let head = [escaped(&table.caption), String::new(), line(&table.headings()), rule];
                head.into_iter().chain(table.rows.iter().map(line)).collect()
            }
            Self::Code(code) => {
                let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(3.max(longest + 1));
                vec![fence.clone(), code.trim_end().into(), fence]
            }
        };
        lines.join("\n")
    }
}

/// Text that Markdown shows as it is. No line of ours begins with a user's text.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '<' => safe += "&lt;",
            '&' => safe += "&amp;",
            '\n' | '\r' => safe.push(' '),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => {
                safe.extend(['\\', letter])
            }
            _ => safe.push(letter),
        }
    }
    safe
}
