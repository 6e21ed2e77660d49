//! The reasons for one prediction.

use boolcore::Outer;

use super::form::Form;
use super::parts::Model;
use super::predict::Prediction;

impl Model {
    /// The terms that hold on a row, in words and with any points, the weightiest first.
    pub fn reasons(&self, prediction: &Prediction) -> String {
        let points = |term: usize| match &self.form {
            Form::Scorecard(card) => {
                Some(card.points[term][if card.bases.len() == 1 { 0 } else { prediction.class }])
            }
            Form::Logic { outer: Outer::Scorecard { points, .. }, .. } => Some(points[term]),
            _ => None,
        };
        let mut holding =
            Vec::from_iter(prediction.holding.iter().map(|&term| (points(term), term)));
        holding.retain(|(points, _)| *points != Some(0));
        holding.sort_by_key(|&(points, _)| std::cmp::Reverse(points));
        let reason = |(points, term): (Option<i32>, usize)| {
            let words = self.term_words(&self.terms[term]);
            points.map_or(words.clone(), |points| format!("{words} ({points:+})"))
        };
        match (&holding[..], &self.form) {
            ([], Form::Scorecard(card)) if card.bases.len() > 1 => {
                "no term gives this class points, and no other class has more".into()
            }
            ([], _) => "no term holds".into(),
            _ => Vec::from_iter(holding.into_iter().map(reason)).join("; "),
        }
    }
}
