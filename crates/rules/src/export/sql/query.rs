//! The query: the rule on top, and below it the cells as `predict` reads them.

use super::cells::Reader;
use super::dialect::Dialect;
use super::rule::{Layer, Results, Rule};
use crate::error::{Error, Result};
use crate::layout::joined;
use crate::model::{Input, Model, Test};

/// What a query reads and gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SqlOptions {
    /// The table, perhaps after its schema and a dot.
    pub table: String,
    /// The database.
    pub dialect: Dialect,
    /// A column to give beside each prediction.
    pub id: Option<String>,
    /// Whether to give the probability of each class.
    pub probabilities: bool,
    /// Whether the columns' names are in lower case, as PostgreSQL has those that were not quoted.
    pub lowercase: bool,
}

impl Default for SqlOptions {
    fn default() -> Self {
        Self {
            table: "data".into(),
            dialect: Dialect::Sqlite,
            id: None,
            probabilities: false,
            lowercase: false,
        }
    }
}

impl SqlOptions {
    /// A column of the table. The table's alias keeps SQLite from taking an unknown one for a string.
    fn column(&self, name: &str) -> Result<String> {
        let name = if self.lowercase { name.to_lowercase() } else { name.into() };
        Ok(format!("t.{}", self.dialect.identifier(&name)?))
    }
}

impl Model {
    /// A query with the column `prediction`, and a row for each row of the table. Cells may have types
    /// or be text. One that is not of its kind raises an error, or else gives NULL.
    pub fn to_sql(&self, options: &SqlOptions) -> Result<String> {
        if options.probabilities && !self.has_probabilities() {
            return Err(Error::NoProbabilities);
        }
        let (dialect, rule) = (options.dialect, Rule::new(self, options.dialect)?);
        let Results { class, probabilities, mut layers } = rule.results(options.probabilities)?;
        let reader = Reader::new(dialect, &options.table);
        let value = |(input, name): (&Input, &String)| {
            let conditions = || self.conditions_on(input.name());
            let tested =
                Vec::from_iter(conditions().flat_map(|own| input.spellings(own.test.levels())));
            let needs_null =
                conditions().any(|own| own.or_missing || !matches!(own.test, Test::In(_)));
            Ok((
                reader.value(&options.column(input.name())?, input, &tested, needs_null),
                name.clone(),
            ))
        };
        layers.push(self.inputs.iter().zip(&rule.values).map(value).collect::<Result<_>>()?);
        layers.retain(|layer| !layer.is_empty());

        let mut selected =
            Vec::from_iter(options.id.as_deref().map(|id| options.column(id)).transpose()?);
        selected.push(format!("{class} AS prediction"));
        let by_class = probabilities.iter().zip(&self.label.classes);
        for (probability, class) in by_class.filter(|_| options.probabilities) {
            let name = dialect.identifier(&format!("p({class})"))?;
            selected.push(format!("{probability} AS {name}"));
        }
        let (selected, table) = (selected.join(",\n  "), dialect.table(&options.table)?);
        let (starts, ends) =
            (joined(layers.iter().map(subquery), ""), ") AS t".repeat(layers.len()));
        Ok(reader
            .with_missing_words(format!("SELECT {selected}\n{starts}FROM {table} AS t{ends};\n")))
    }
}

/// The start of a subquery that adds a layer's values to those below it.
fn subquery(layer: &Layer) -> String {
    let values = layer.iter().map(|(value, name)| format!("    {value} AS {name}"));
    format!("FROM (SELECT t.*,\n{}\n", joined(values, ",\n"))
}
