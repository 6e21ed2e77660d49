//! What variables are called.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use crate::MAX_VARS;

pub(super) const KEYWORDS: [&str; 3] = ["true", "false", "atleast"];

pub(super) fn starts_name(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_'
}

pub(super) fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.'
}

/// The names of the variables. The default is `x1`, `x2`, ...
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Numbered { prefix: char, count: usize },
    Listed { names: Vec<String>, vars: HashMap<String, usize> },
}

/// Two variables were given one name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("two variables are named {0:?}")]
pub struct DuplicateName(pub String);

impl Default for Names {
    fn default() -> Self {
        Self::numbered('x', MAX_VARS)
    }
}

impl Names {
    /// A letter followed by the numbers from 1 to `count`.
    pub fn numbered(prefix: char, count: usize) -> Self {
        Self(Kind::Numbered { prefix, count: count.min(MAX_VARS) })
    }

    /// These names, in the order of the variables. Any text is a name.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, DuplicateName> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let mut vars = HashMap::with_capacity(names.len());
        for (var, name) in names.iter().enumerate() {
            if vars.insert(name.clone(), var).is_some() {
                return Err(DuplicateName(name.clone()));
            }
        }
        Ok(Self(Kind::Listed { names, vars }))
    }

    /// The number of variables.
    pub fn count(&self) -> usize {
        match &self.0 {
            Kind::Numbered { count, .. } => *count,
            Kind::Listed { names, .. } => names.len(),
        }
    }

    pub(super) fn is_numbered(&self) -> bool {
        matches!(self.0, Kind::Numbered { .. })
    }

    /// The name of `var`, which is below [`count`](Self::count).
    pub fn name(&self, var: usize) -> Cow<'_, str> {
        match &self.0 {
            Kind::Numbered { prefix, .. } => format!("{prefix}{}", var + 1).into(),
            Kind::Listed { names, .. } => names[var].as_str().into(),
        }
    }

    /// The variable that has this name.
    pub fn var(&self, name: &str) -> Option<usize> {
        match &self.0 {
            Kind::Numbered { prefix, count } => {
                let digits = name.strip_prefix(*prefix).filter(|d| !d.starts_with(['0', '+']))?;
                digits.parse::<usize>().ok().filter(|number| number <= count).map(|n| n - 1)
            }
            Kind::Listed { vars, .. } => vars.get(name).copied(),
        }
    }

    /// Writes the name of `var` as it stands in a formula, in quotes where it needs them.
    pub(super) fn write(&self, var: usize, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match &self.0 {
            Kind::Numbered { prefix, .. } if starts_name(*prefix) => {
                return write!(f, "{prefix}{}", var + 1);
            }
            _ => self.name(var),
        };
        let plain = name.starts_with(starts_name) && name.chars().all(continues_name);
        if plain && !KEYWORDS.contains(&&*name) {
            f.write_str(&name)
        } else {
            write!(f, "{}", serde_json::Value::from(name))
        }
    }
}
