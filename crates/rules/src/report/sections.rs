//! What the report of a fit, and that of a review, has to say.

use tables::wording::counted;

use super::figures;
use super::page::{Block, Report};
use crate::data::Dataset;
use crate::fit::{Fit, Judgement, Unseen};
use crate::model::Model;
use crate::note::Note;
use crate::review::Review;
use crate::summary::{Figures, confusion_table, frontier_table, support_table};

impl Fit {
    /// The page on this fit. `data` is what it was fitted to. With a frontier, the page has that too.
    pub fn report(&self, data: &Dataset) -> Report {
        let (model, (title, judged)) = (&self.model, self.shown_rows());
        let columns = counted(data.inputs.columns().len(), "column");
        let lead = format!(
            "{}, from {} and {columns}. Its status is {}: {}.",
            model.size_words(),
            counted(self.train.metrics.rows, "row"),
            self.status,
            self.status_words()
        );
        let quality = vec![
            Block::Table(Figures::of_fit(self).grid),
            Block::Paragraph(self.method().into()),
            Block::Table(confusion_table(title, model, &judged.metrics)),
        ];
        let sizes = self.frontier.iter().flat_map(|sizes| {
            [
                Block::Figures(Vec::from_iter(figures::error_against_size(sizes, model))),
                Block::Table(frontier_table(sizes, model)),
            ]
        });
        let sections = vec![
            ("The rule", self.card().blocks()),
            (
                "Notes",
                note_blocks(&[data.notes.clone(), self.notes.clone(), self.advice(data)].concat()),
            ),
            ("How often it is right", quality),
            ("Its probabilities", probability_blocks(model, judged)),
            ("Smaller and larger rules", sizes.collect()),
        ];
        Report {
            settings: serde_json::to_string(&self.settings).ok(),
            ..Report::new(model, lead, sections)
        }
    }

    fn method(&self) -> &'static str {
        match &self.unseen {
            Unseen::Test(_) => {
                "The test rows are from another table, which the search never saw. Trust their figures."
            }
            Unseen::Folds { .. } => {
                "For each fold, the rule was found again without some rows and was tested on those. Only its form was chosen on all rows. Trust the figures on these unseen rows."
            }
            Unseen::NoSuchRows => {
                "The table lists every combination that matters, so no row is unseen."
            }
            Unseen::Unknown => {
                "The error on unseen rows was not estimated, and may be higher than on the fitted rows."
            }
        }
    }
}

impl Review {
    /// The page on this review.
    pub fn report(&self) -> Report {
        let model = &self.model;
        let mut sections =
            vec![("The rule", model.card().blocks()), ("Notes", note_blocks(&self.notes))];
        if let Some(test) = &self.test {
            let quality =
                [self.figures(&test.metrics), confusion_table("Test rows", model, &test.metrics)];
            sections.extend([
                ("How often it is right", quality.map(Block::Table).into()),
                ("Its probabilities", probability_blocks(model, test)),
                (
                    "Its terms on the test rows",
                    Vec::from_iter(
                        support_table(model, &test.metrics, &self.support).map(Block::Table),
                    ),
                ),
                ("Drift", vec![Block::List(self.drift_lines())]),
            ]);
        }
        Report::new(
            model,
            format!("{}. The counts beside them are of its training rows.", model.size_words()),
            sections,
        )
    }
}

fn probability_blocks(model: &Model, judged: &Judgement) -> Vec<Block> {
    let figures = || {
        [figures::precision_against_recall(model, judged), figures::calibration(model, judged)]
            .into_iter()
            .flatten()
            .collect()
    };
    Vec::from_iter(model.has_probabilities().then(figures).map(Block::Figures))
}

fn note_blocks(notes: &[Note]) -> Vec<Block> {
    let sentence = |mut note: String| {
        note.get_mut(..1).map(str::make_ascii_uppercase);
        note + "."
    };
    let sentences =
        Vec::from_iter(Note::merged(notes).into_iter().map(|(_, words)| sentence(words)));
    Vec::from_iter((!sentences.is_empty()).then_some(Block::List(sentences)))
}
