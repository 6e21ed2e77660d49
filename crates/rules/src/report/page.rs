//! The page: its parts, and their HTML.

use std::io::Read;
use std::path::Path;

use askama::Template;
use boolcore::files::FileKind;

use crate::error::Result;
use crate::layout::Grid;
use crate::model::{Card, Model};

/// What stands near the top of every report, and tells it from other files.
const STAMP: &str = r#"<meta name="generator" content="boollearn rule report">"#;

/// One HTML page that needs no network and runs no script.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) title: String,
    pub(super) lead: String,
    pub(super) sections: Vec<(&'static str, Vec<Block>)>,
    pub(super) command: Option<String>,
    pub(super) settings: Option<String>,
    pub(super) model: String,
}

#[derive(Clone, Debug)]
pub(super) enum Block {
    Headline(String),
    Paragraph(String),
    List(Vec<String>),
    Table(Grid),
    /// Each one's SVG and caption.
    Figures(Vec<(String, String)>),
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct Blocks<'a> {
    blocks: &'a [Block],
}

impl Report {
    /// A file that holds a report, and replaces only another report.
    pub const OUTPUT: FileKind = FileKind { name: "a boollearn report", is_of_kind };

    pub(super) fn new(
        model: &Model,
        lead: String,
        sections: Vec<(&'static str, Vec<Block>)>,
    ) -> Self {
        let title = format!("A rule for {}", crate::layout::escaped(&model.label.column));
        Self { title, lead, sections, command: None, settings: None, model: model.to_json() }
    }

    /// The same report, which says that this command or code makes it again.
    pub fn reproduced_by(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// The page.
    pub fn to_html(&self) -> String {
        Page { report: self }.to_string()
    }

    /// Writes the page to `path`. Only a report or an empty file is replaced, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Self::OUTPUT.write(path.as_ref(), self.to_html().as_bytes())?)
    }
}

impl Card {
    pub(super) fn blocks(self) -> Vec<Block> {
        let tables = self.tables.into_iter().map(Block::Table);
        [Block::Headline(self.headline)]
            .into_iter()
            .chain(tables)
            .chain(self.remarks.into_iter().map(Block::Paragraph))
            .collect()
    }

    /// The card as a part of a page, such as a notebook.
    pub fn to_html(&self) -> String {
        html_of(&self.clone().blocks())
    }
}

fn html_of(blocks: &[Block]) -> String {
    Blocks { blocks }.to_string()
}

fn cell_tag(is_heading: bool) -> &'static str {
    if is_heading { "th" } else { "td" }
}

fn is_of_kind(file: &mut dyn Read) -> bool {
    let mut top = Vec::new();
    file.take(256).read_to_end(&mut top).is_ok() && String::from_utf8_lossy(&top).contains(STAMP)
}
