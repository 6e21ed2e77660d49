//! Predictions. Rows on which the same terms hold get the same one, which is worked out once.

use tables::Table;

use super::form::Form;
use super::parts::Model;
use crate::error::Result;

/// What a model says of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The place of its class among those of the label.
    pub class: usize,
    /// The probability of each class, unless the model has none.
    pub probabilities: Vec<f64>,
    /// The terms that hold on it, in rising order. Of a list, it is only the first.
    pub holding: Vec<usize>,
}

/// A prediction for each row of a table.
#[derive(Clone, Debug)]
pub struct Predictions {
    /// The different predictions.
    pub distinct: Vec<Prediction>,
    /// For each row, the place of its prediction among those.
    pub places: Vec<u32>,
}

impl Predictions {
    /// Each row's prediction, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Prediction> {
        self.places.iter().map(|&place| &self.distinct[place as usize])
    }
}

/// A set of terms, as a smaller set and one more term.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    term: u32,
    /// The set with the latest term that has been added to this one.
    child: u32,
}

impl Model {
    /// Predicts each row of a table. Columns are found by name and read as they were in training.
    pub fn predict(&self, table: &Table) -> Result<Predictions> {
        Ok(self.predict_aligned(&table.aligned(self.inputs.iter().map(|input| &input.field))?))
    }

    pub(crate) fn predict_aligned(&self, table: &Table) -> Predictions {
        const ROOT: u32 = 0;
        let mut nodes = vec![Node { parent: ROOT, term: u32::MAX, child: ROOT }];
        let mut places = vec![ROOT; table.rows()];
        let stops_at_first = matches!(self.form, Form::List(_));
        for (term, conditions) in (0u32..).zip(self.terms.iter().map(|term| &term.conditions)) {
            let first_new = nodes.len() as u32;
            self.cover(conditions, table).iter_ones().for_each(|row| {
                let parent = places[row];
                if stops_at_first && parent != ROOT {
                    return;
                }
                if nodes[parent as usize].child < first_new {
                    nodes[parent as usize].child = nodes.len() as u32;
                    nodes.push(Node { parent, term, child: ROOT });
                }
                places[row] = nodes[parent as usize].child;
            });
        }
        let (mut distinct, mut numbers) = (Vec::new(), vec![u32::MAX; nodes.len()]);
        for place in &mut places {
            let number = &mut numbers[*place as usize];
            if *number == u32::MAX {
                let path =
                    std::iter::successors(Some(*place), |&node| Some(nodes[node as usize].parent));
                let mut holding = Vec::from_iter(
                    path.take_while(|&node| node != ROOT)
                        .map(|node| nodes[node as usize].term as usize),
                );
                holding.reverse();
                let (class, probabilities) = self.form.decide(&holding, self.terms.len());
                *number = distinct.len() as u32;
                distinct.push(Prediction { class, probabilities, holding });
            }
            *place = *number;
        }
        Predictions { distinct, places }
    }
}
