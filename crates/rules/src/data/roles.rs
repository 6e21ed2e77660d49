//! Which column does what.

use tables::Finder;

use crate::error::{Error, Result};

/// The columns that are not plain inputs. By default the last is the label and the rest are inputs,
/// less those that look like identifiers. Names are found in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    /// The column to predict.
    pub label: Option<String>,
    /// The class that the rule describes. Of more than two, it is set against the rest.
    pub positive: Option<String>,
    /// How much each row counts.
    pub weights: Option<String>,
    /// Rows that have the same value here share a fold.
    pub groups: Option<String>,
    /// Each fold is tested on rows that come later by this column.
    pub time: Option<String>,
    /// If any are named, the only inputs.
    pub only: Vec<String>,
    /// Columns that are inputs even if they look like identifiers, or are hidden.
    pub keep: Vec<String>,
    /// Whether that holds for every column.
    pub keeps_all: bool,
}

impl Roles {
    /// The default roles, with this column as the label.
    pub fn label(column: impl Into<String>) -> Self {
        Self { label: Some(column.into()), ..Self::default() }
    }

    /// The columns that have a part beside the label and the inputs, each with that part.
    pub(super) fn others(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let parts = [
            (&self.weights, "the weights"),
            (&self.groups, "the groups"),
            (&self.time, "the time"),
        ];
        parts.into_iter().filter_map(|(column, part)| Some((column.as_deref()?, part)))
    }
}

/// The place of the label: the column that is named, or else the last that has no other part.
pub(super) fn label_place(
    names: &[String],
    roles: &Roles,
    is_hidden: impl Fn(usize) -> bool,
) -> Result<usize> {
    let finder = std::cell::LazyCell::new(|| Finder::new(names.iter().map(String::as_str)));
    let mut parts = Vec::<(usize, &str)>::new();
    for (name, part) in roles.label.iter().map(|name| (&**name, "the label")).chain(roles.others())
    {
        let place = finder.one(name)?;
        if let Some(&(_, earlier)) = parts.iter().find(|other| other.0 == place) {
            return Err(Error::TwoRoles { column: names[place].clone(), roles: [earlier, part] });
        }
        parts.push((place, part));
    }
    let is_free = |&place: &usize| !is_hidden(place) && parts.iter().all(|part| part.0 != place);
    if roles.label.is_some() { Some(parts[0].0) } else { (0..names.len()).rfind(is_free) }
        .ok_or(Error::NoInputs)
}
