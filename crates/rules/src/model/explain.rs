//! The reasons for each prediction.

use tables::Table;

use super::form::Form;
use super::parts::Model;
use super::predict::ByRow;
use crate::error::Result;

impl Model {
    /// For each row of a table, the terms that hold on it, in words and with any points, the
    /// weightiest first.
    pub fn explain(&self, table: &Table) -> Result<ByRow<String>> {
        let table = table.aligned(self.fields())?;
        let words = self.terms_in_words();
        Ok(self.by_holding(&table, |holding| self.reasons(holding, &words)))
    }

    fn reasons(&self, holding: &[usize], words: &[String]) -> String {
        // With many classes, the points are those of the class that wins.
        let score = match &self.form {
            Form::Scorecard(card) if card.cutoff.is_none() => {
                Some(card.class(&card.totals(holding)))
            }
            _ => None,
        };
        let points = |term| self.form.points(term).get(score.unwrap_or(0)).copied();
        let mut holding = Vec::from_iter(holding.iter().map(|&term| (points(term), &words[term])));
        holding.retain(|(points, _)| *points != Some(0));
        holding.sort_by_key(|&(points, _)| std::cmp::Reverse(points));
        let reason = |(points, words): (Option<i32>, &String)| {
            points.map_or(words.clone(), |points| format!("{words} ({points:+})"))
        };
        match (&holding[..], score) {
            ([], Some(_)) => "no term gives this class points, and no other class has more".into(),
            ([], None) => "no term holds".into(),
            _ => Vec::from_iter(holding.into_iter().map(reason)).join("; "),
        }
    }
}
