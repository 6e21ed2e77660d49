//! A model as a Python module, which needs only the standard library.

use std::fmt::Write;

use boolcore::{Literal, Outer};

use super::joined;
use crate::condition::shortest;
use crate::model::InputKind;
use crate::table::Case;
use crate::{Model, Test};

/// The module around the rule. Each `# <part>` line is replaced.
const TEMPLATE: &str = include_str!("template.py.in");

impl Model {
    /// A module with a function `predict(row)`. Run as a program, it labels a CSV file.
    pub fn to_python(&self) -> String {
        let (head, rest) = TEMPLATE.split_once("# <gaps>\n").expect("the template has this line");
        let (helpers, tail) =
            rest.split_once("    # <rule>\n").expect("the template has this line");
        let words = joined(self.all_gap_words().map(string), ", ");
        let numbers = joined(self.gap_numbers().map(shortest), ", ");
        let gaps = format!("GAP_WORDS = [{words}]\nGAP_NUMBERS: list[float] = [{numbers}]\n");
        [head, &gaps, helpers, &self.python_rule(), tail].concat()
    }

    fn python_rule(&self) -> String {
        let mut lines = Vec::new();
        for (place, input) in self.inputs.iter().enumerate() {
            let reader = match input.kind {
                InputKind::Flag => "_flag",
                InputKind::Number => "_number",
                InputKind::Category => "_category",
                InputKind::CaseSensitiveCategory => "_text",
            };
            let pair =
                |(word, meaning): &(&str, &str)| format!("{}: {}", string(word), string(meaning));
            let synonyms = match input.synonyms() {
                [] => String::new(),
                pairs => format!(", {{{}}}", joined(pairs.iter().map(pair), ", ")),
            };
            lines.push(format!(
                "v{} = {reader}(row, {}{synonyms})",
                place + 1,
                string(&input.name)
            ));
        }
        let places = self.input_places();
        let literal = |literal: Literal| {
            let place = places[literal.var()];
            let test = &self.conditions()[literal.var()].test;
            comparison(
                &format!("v{}", place + 1),
                test,
                self.inputs[place].kind.case(),
                literal.value(),
            )
        };
        lines.push("total = 0".into());
        for (term, weight) in self.weighted_terms() {
            if term.is_empty() {
                lines.push(format!("total += {weight}"));
            } else {
                lines.push(format!("if {}:", joined(term.iter().map(literal), " and ")));
                lines.push(format!("    total += {weight}"));
            }
        }
        let holds = match self.rule().outer() {
            Outer::AnyOf => "total > 0".into(),
            Outer::NoneOf => "total == 0".into(),
            Outer::Odd => "total % 2 == 1".into(),
            Outer::Even => "total % 2 == 0".into(),
            Outer::Scorecard { threshold, .. } => format!("total >= {threshold}"),
            Outer::Count(values) | Outer::Table(values) => format!("\"{values}\"[total] == \"1\""),
        };
        let (positive, negative) = (string(&self.label().positive), string(&self.label().negative));
        lines.push(format!("return {positive} if {holds} else {negative}"));
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }
}

/// A gap is NaN among numbers, where it fails every comparison, and `""` among categories.
fn comparison(cell: &str, test: &Test, case: Option<Case>, holds: bool) -> String {
    let (not, equals) = if holds { ("", "==") } else { ("not ", "!=") };
    match (test, case) {
        (Test::Flag, _) => format!("{cell} {equals} 1"),
        (Test::Is(value), case) => {
            format!("{cell} {equals} {}", string(&case.unwrap_or(Case::Matters).key(value)))
        }
        (Test::Equals(number), _) => format!("{cell} {equals} {number:?}"),
        (Test::AtMost(number), _) => format!("{not}{cell} <= {number:?}"),
        (Test::Above(number), _) => format!("{not}{cell} > {number:?}"),
        (Test::Missing, Some(_)) => format!("{cell} {equals} \"\""),
        (Test::Missing, None) => format!("{not}math.isnan({cell})"),
    }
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
