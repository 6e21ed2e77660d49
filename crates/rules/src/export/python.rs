//! A model as a Python module, which needs only the standard library.

use std::fmt::Write;

use tables::{Case, Decimal, Kind, MissingWords, TRUTH_WORDS};

use super::totals::{holds, weight};
use crate::layout::joined;
use crate::model::{Condition, Form, Input, Model, Outcome, Term, Test};

/// The module around the rule. Each `# <part>` line is replaced.
const TEMPLATE: &str = include_str!("template.py.in");

impl Model {
    /// A module with the functions `predict(row)` and `predict_proba(row)`. Run as a program, it
    /// labels a CSV file.
    pub fn to_python(&self) -> String {
        let (head, rest) =
            TEMPLATE.split_once("# <constants>\n").expect("the template has this line");
        let (middle, tail) = rest.split_once("    # <rule>\n").expect("the template has this line");
        let constants = format!(
            "CLASSES = {}\nMISSING = {}\nTRUTH_WORDS = [\n{}]\n",
            list(&self.label.classes),
            list(MissingWords::USUAL),
            joined(TRUTH_WORDS.map(|words| format!("    {},\n", list(words))), "")
        );
        let cells = self
            .inputs
            .iter()
            .zip(1..)
            .map(|(input, number)| format!("v{number} = {}", reading(input)));
        let lines = cells.chain(self.python_rule()).map(|line| format!("    {line}\n"));
        [head, &constants, middle, &joined(lines, ""), tail].concat()
    }

    fn python_rule(&self) -> Vec<String> {
        let given =
            |outcome: &Outcome| format!("return {}, {:?}", outcome.class, outcome.probabilities);
        let branches = |action: &dyn Fn(usize) -> Vec<String>| {
            let branch = |(place, term): (usize, &Term)| {
                let head = [
                    format!("# {}", comment(&self.term_words(term))),
                    format!("if {}:", self.python_term(term)),
                ];
                head.into_iter().chain(action(place).into_iter().map(|line| format!("    {line}")))
            };
            Vec::from_iter(self.terms.iter().enumerate().flat_map(branch))
        };
        match &self.form {
            Form::Causes(outcomes) | Form::List(outcomes) => [
                branches(&|term| vec![given(&outcomes[term])]),
                vec![given(&outcomes[self.terms.len()])],
            ]
            .concat(),
            Form::Logic { outer, outcomes } => {
                let test = holds(outer, "total", "==", |digits| format!("'{digits}'[total]"));
                let ending = vec![
                    format!("if {test}:"),
                    format!("    {}", given(&outcomes[1])),
                    given(&outcomes[0]),
                ];
                [
                    vec!["total = 0".into()],
                    branches(&|term| vec![format!("total += {}", weight(outer, term))]),
                    ending,
                ]
                .concat()
            }
            Form::Scorecard(card) => {
                let added = |term: usize| {
                    let points = card.points[term].iter().enumerate().filter(|points| {
                        *points.1 != 0 || card.points[term].iter().all(|&points| points == 0)
                    });
                    points.map(|(score, points)| format!("points[{score}] += {points}")).collect()
                };
                let scores =
                    format!("scores = [own + base for own, base in zip(points, {:?})]", card.bases);
                let result = match card.cutoff {
                    Some(cutoff) => format!(
                        "return int(points[0] >= {cutoff}), _softmax([0.0, *scores], {:?})",
                        card.unit
                    ),
                    None => format!(
                        "return scores.index(max(scores)), _softmax(scores, {:?})",
                        card.unit
                    ),
                };
                [
                    vec![format!("points = [0] * {}", card.bases.len())],
                    branches(&added),
                    vec![scores, result],
                ]
                .concat()
            }
        }
    }

    fn python_term(&self, term: &Term) -> String {
        let conditions = term.conditions.iter().map(|condition| {
            let place = self.place_of(condition);
            comparison(&format!("v{}", place + 1), condition, &self.inputs[place])
        });
        if term.conditions.is_empty() { "True".into() } else { joined(conditions, " and ") }
    }
}

/// The call that reads a column's cell.
fn reading(input: &Input) -> String {
    let missing = if input.field.missing.is_usual() {
        "MISSING".into()
    } else {
        list(input.field.missing.all())
    };
    let (reader, more) = match &input.field.kind {
        Kind::Flag => ("_flag", String::new()),
        Kind::Category(Case::Ignored) => ("_lower_text", String::new()),
        Kind::Category(Case::Matters) => ("_text", String::new()),
        Kind::Number(format) => {
            let (mark, unit) = (
                format.decimal.unwrap_or(Decimal::Point).mark(),
                format.unit().unwrap_or_default().to_owned(),
            );
            ("_number", format!(", \"{mark}\", {}", string(&unit)))
        }
        Kind::Time(format) => {
            let is_timed = if format.clock().is_some() { "True" } else { "False" };
            ("_seconds", format!(", {}, {is_timed}", string(format.date().unwrap_or_default())))
        }
    };
    format!("{reader}(row, {}, {missing}{more})", string(input.name()))
}

/// A missing value is NaN among numbers, where it fails every comparison, and `None` among categories.
fn comparison(cell: &str, condition: &Condition, input: &Input) -> String {
    let [missing, known] = match input.case() {
        Some(_) => [format!("{cell} is None"), format!("{cell} is not None")],
        None => [format!("math.isnan({cell})"), format!("not math.isnan({cell})")],
    };
    let test = match &condition.test {
        Test::Flag(truth) => format!("{cell} == {}", u8::from(*truth)),
        Test::Above(floor) => format!("{cell} > {floor:?}"),
        Test::AtMost(most) => format!("{cell} <= {most:?}"),
        Test::Between(floor, most) => format!("{floor:?} < {cell} <= {most:?}"),
        Test::Equals(numbers) => format!("{cell} in {numbers:?}"),
        Test::Differs(numbers) => format!("{known} and {cell} not in {numbers:?}"),
        Test::In(levels) => format!("{cell} in {}", list(input.spellings(levels))),
        Test::NotIn(levels) => {
            format!("{known} and {cell} not in {}", list(input.spellings(levels)))
        }
        Test::Known => known,
        Test::Missing => missing.clone(),
    };
    if condition.or_missing { format!("({missing} or {test})") } else { test }
}

fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", joined(texts.into_iter().map(|text| string(text.as_ref())), ", "))
}

/// A string literal with nothing in it but letters, digits and visible ASCII.
fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            ' '..='~' => literal.push(character),
            _ if character.is_alphanumeric() => literal.push(character),
            _ => {
                write!(literal, "\\U{:08x}", u32::from(character)).expect("a String takes any text")
            }
        }
    }
    literal + "\""
}

/// Words for a comment, with nothing that ends its line or reorders the code around it.
fn comment(words: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || c.is_ascii_graphic() || " €£¥°".contains(c);
    format!("where {}", words.replace(|c| !is_plain(c), "?"))
}
