//! A model in words.

use std::fmt::{self, Display};

use boolcore::{Bits, Names, Outer};

use super::form::{Form, Outcome, Scorecard};
use super::parts::Model;
use crate::layout::{Grid, escaped, percent, short_names};

/// The most columns of the table from points to risk.
const MOST_RISKS: usize = 9;

/// A longer formula of the terms stands below them, not in the headline.
const LONGEST_FORMULA: usize = 80;

/// A model as a sentence and tables, which a terminal, a report and a notebook each lay out.
#[derive(Clone, Debug)]
pub struct Card {
    /// What the model says, in a sentence that its terms follow.
    pub headline: String,
    /// Its terms, and for a scorecard of two classes the risk at each total.
    pub tables: Vec<Grid>,
    /// What else a reader must know.
    pub remarks: Vec<String>,
}

impl Model {
    /// The model as people read it.
    pub fn card(&self) -> Card {
        let (column, classes) = (escaped(&self.label.column), short_names(&self.label.classes));
        let either = |when: &str, [otherwise, class]: [usize; 2]| {
            format!("{column} = {} {when}, otherwise {}:", classes[class], classes[otherwise])
        };
        let any = if self.terms.len() == 1 { "if this holds" } else { "if any of these holds" };
        let numbers = || (1..=self.terms.len()).map(|number| format!("t{number}")).collect();
        let signed = |points: &mut dyn Iterator<Item = i32>| {
            points.map(|points| format!("{points:+}")).collect()
        };
        let mut remarks = Vec::new();
        let (headline, tables) = match &self.form {
            _ if self.terms.is_empty() => {
                (format!("{column} = {} always", classes[self.form.constant_class()]), Vec::new())
            }
            Form::Causes(_) => (either(any, [0, 1]), vec![self.term_table(numbers())]),
            Form::List(outcomes) => (
                format!("The first of these rules that holds gives {column}:"),
                vec![self.list_table(outcomes)],
            ),
            Form::Logic { outer, outcomes } => {
                let marks = if let Outer::Scorecard { points, .. } = outer {
                    signed(&mut points.iter().copied())
                } else {
                    numbers()
                };
                let mut when = self.outer_words(outer);
                if when.len() > LONGEST_FORMULA {
                    remarks.push(format!("The formula is {}", when.trim_start_matches("if ")));
                    when = "if the formula below holds".into();
                }
                (
                    either(&when, outcomes.each_ref().map(|outcome| outcome.class)),
                    vec![self.term_table(marks)],
                )
            }
            Form::Scorecard(card @ Scorecard { cutoff: Some(cutoff), .. }) => {
                let terms =
                    self.term_table(signed(&mut card.points.iter().map(|points| points[0])));
                (
                    either(&format!("if the points add up to {cutoff} or more"), [0, 1]),
                    vec![terms, self.risk_table(card)],
                )
            }
            Form::Scorecard(card) => (
                format!("{column} is the class with the most points:"),
                vec![self.class_table(card)],
            ),
        };
        if let Some(threshold) = self.threshold {
            remarks.push(format!(
                "A row is {} from a probability of {}.",
                classes[1],
                percent(threshold)
            ));
        }
        if self.is_balanced
            && matches!(self.form, Form::Scorecard(Scorecard { cutoff: Some(_), .. }))
        {
            remarks.push("The probabilities suppose that the classes are equally common.".into());
        }
        Card { headline, tables, remarks }
    }

    /// Each term after its mark, with its rows and the share of them that is positive.
    fn term_table(&self, marks: Vec<String>) -> Grid {
        let positive =
            format!("{} = {}", escaped(&self.label.column), short_names(&self.label.classes)[1]);
        let has_support = self.terms.iter().all(|term| !term.support.is_empty());
        let mut grid = if has_support {
            Grid::new(["", "rows", &positive, ""], &[3])
        } else {
            Grid { text_columns: vec![1], ..Grid::default() }
        };
        for (term, mark) in self.terms.iter().zip(marks) {
            let support =
                has_support.then(|| rows_and_share(&term.support, 1)).into_iter().flatten();
            grid.push([mark].into_iter().chain(support).chain([self.term_words(term)]));
        }
        grid
    }

    /// Each rule with the rows that it decides, and the share of them that it gets right.
    fn list_table(&self, outcomes: &[Outcome]) -> Grid {
        let classes = short_names(&self.label.classes);
        let mut grid = Grid::new(["", "rows", "right", &escaped(&self.label.column), ""], &[3, 4]);
        for (place, outcome) in outcomes.iter().enumerate() {
            let [mark, when] = match self.terms.get(place) {
                Some(term) => [format!("t{}", place + 1), format!("if {}", self.term_words(term))],
                None => [String::new(), "otherwise".into()],
            };
            grid.push(
                [mark]
                    .into_iter()
                    .chain(rows_and_share(&outcome.support, outcome.class))
                    .chain([classes[outcome.class].clone(), when]),
            );
        }
        grid
    }

    /// The probability of the positive class at some of the totals that training had. Among them is
    /// the least that reaches the cutoff.
    fn risk_table(&self, card: &Scorecard) -> Grid {
        let totals = card.support.iter().map(|total| total.0);
        let below = totals.clone().filter(|&total| total < card.cutoff.unwrap_or(0).into()).count();
        let step = totals.len().div_ceil(MOST_RISKS).max(1);
        let shown = Vec::from_iter(totals.skip(below % step).step_by(step));
        let mut grid =
            Grid::new(["points".into()].into_iter().chain(shown.iter().map(i64::to_string)), &[0]);
        let risks = shown.iter().map(|&total| percent(card.probabilities(&[total])[1]));
        grid.push([format!("p({})", short_names(&self.label.classes)[1])].into_iter().chain(risks));
        grid
    }

    /// Each term's points for each class.
    fn class_table(&self, card: &Scorecard) -> Grid {
        let classes = short_names(&self.label.classes);
        let mut grid =
            Grid::new(classes.iter().map(String::as_str).chain(["rows", ""]), &[classes.len() + 1]);
        grid.push(
            card.bases.iter().map(f64::to_string).chain([String::new(), "to start with".into()]),
        );
        for (term, points) in self.terms.iter().zip(&card.points) {
            let points = points
                .iter()
                .map(|&points| if points == 0 { ".".into() } else { format!("{points:+}") });
            grid.push(
                points
                    .chain([term.support.iter().sum::<usize>().to_string(), self.term_words(term)]),
            );
        }
        grid
    }

    /// When a function of the terms holds, as the end of a sentence that the terms follow.
    pub(crate) fn outer_words(&self, outer: &Outer) -> String {
        match (outer, self.terms.len()) {
            (Outer::AnyOf | Outer::Odd, 1) => "if this holds".into(),
            (Outer::NoneOf | Outer::Even, 1) => "unless this holds".into(),
            (Outer::AnyOf, _) => "if any of these holds".into(),
            (Outer::NoneOf, _) => "if none of these holds".into(),
            (Outer::Odd, _) => "if an odd number of these hold".into(),
            (Outer::Even, _) => "if an even number of these hold".into(),
            (Outer::Count(values), _) => format!("if {} of these hold", counts(values)),
            (Outer::Scorecard { threshold, .. }, _) => {
                format!("if the points add up to {threshold} or more")
            }
            (Outer::Table(values), terms) => {
                format!(
                    "if {}",
                    boolcore::simplify::table_formula(values).display(&Names::numbered('t', terms))
                )
            }
        }
    }
}

fn rows_and_share(support: &[usize], class: usize) -> [String; 2] {
    match support.iter().sum::<usize>() {
        0 => ["0".into(), "-".into()],
        rows => [rows.to_string(), percent(support[class] as f64 / rows as f64)],
    }
}

/// The numbers at which `values` is 1.
fn counts(values: &Bits) -> String {
    let counts = Vec::from_iter(values.iter_ones());
    match counts[..] {
        [] => "no number".into(),
        [first, ..] if first + counts.len() == values.len() => format!("at least {first}"),
        [0, .., last] if last + 1 == counts.len() => format!("at most {last}"),
        _ => {
            format!("exactly {}", Vec::from_iter(counts.iter().map(usize::to_string)).join(" or "))
        }
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.headline)?;
        self.tables.iter().try_for_each(|table| write!(f, "\n{table}"))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "  {remark}"))
    }
}

impl Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.card().fmt(f)
    }
}
