//! Which columns to read from a file, and how.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::field::{Field, Kind};
use crate::names::{Finder, folded};
use crate::notation::{Decimal, MissingWords};
use crate::note::Note;
use crate::options::{ReadOptions, Word};
use crate::typing::{Cells, Convention, Keep, PlainNumbers};

/// The columns that are needed. By default all are.
#[derive(Clone, Debug, Default)]
pub struct Selection<'a> {
    /// If given, the only columns to keep, which will be read as these fields.
    pub fields: Option<Vec<&'a Field>>,
    /// A column whose cells will be copied out as they are written.
    pub verbatim: Option<&'a str>,
    /// Which output of a PLA to read.
    pub output: Output<'a>,
    /// The shape of an earlier file without a header, whose columns these must match by place.
    pub unheaded: Option<Unheaded<'a>>,
    /// If the columns of a CSV file would take more bytes than this, a sample of its rows will do.
    pub sampled_past: Option<u64>,
}

/// One output of a PLA. The rows that it stands for depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output<'a> {
    /// The last.
    #[default]
    Last,
    /// This one.
    Named(&'a str),
    /// None: the rows are those of each cube in turn.
    None,
}

/// The columns `x1`, `x2`, ... of a file without a header.
#[derive(Clone, Copy, Debug)]
pub struct Unheaded<'a> {
    /// How many there are.
    pub width: usize,
    /// One that a file may leave out.
    pub optional: Option<&'a str>,
}

pub(super) struct Request<'a> {
    pub(super) options: &'a ReadOptions,
    pub(super) selection: &'a Selection<'a>,
}

/// How one column is to be read.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) keep: Keep,
    pub(super) plain: Arc<PlainNumbers>,
}

impl Plan {
    pub(super) fn cells(&self) -> Cells {
        Cells::new(self.keep, self.plain.clone())
    }
}

impl Request<'_> {
    /// How to read the columns with these names.
    pub(super) fn plans(
        &self,
        names: &[String],
        convention: Convention,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Plan>> {
        let finder = std::cell::LazyCell::new(|| Finder::new(names.iter().map(String::as_str)));
        let (mut common, mut special) =
            (MissingWords::default(), FxHashMap::<usize, MissingWords>::default());
        let lists = [(&self.options.missing, true), (&self.options.not_missing, false)];
        for (words, is_missing) in lists {
            let add = |to: &mut MissingWords, word: &str| to.set(word, is_missing);
            for word in words {
                match word
                    .splits()
                    .find_map(|(column, text)| Some((finder.all(column).ok()?, text)))
                {
                    Some((places, text)) => {
                        places.into_iter().for_each(|at| add(special.entry(at).or_default(), text));
                    }
                    None => {
                        notes.extend(names_no_column(word));
                        add(&mut common, word.whole());
                    }
                }
            }
        }
        let fields = self.selection.fields.as_deref();
        let wanted =
            FxHashMap::from_iter(fields.into_iter().flatten().map(|field| (&*field.name, *field)));
        let alike = FxHashMap::from_iter(wanted.iter().map(|(name, field)| (folded(name), *field)));
        let plain = |missing, earlier| {
            let decimal = self.options.decimal.filter(|_| convention != Convention::Point);
            let doubts_points = convention == Convention::Semicolons
                || convention != Convention::Point && earlier == Some(Decimal::Comma);
            Arc::new(PlainNumbers::new(missing, decimal, doubts_points))
        };
        let usual = plain(common.clone(), None);
        let plan = |(place, name): (usize, &String)| {
            let field =
                fields.and_then(|_| wanted.get(&**name).or_else(|| alike.get(&folded(name))));
            let (keep, earlier) = match field.map(|field| &field.kind) {
                Some(Kind::Number(format)) => (Keep::Values, format.decimal),
                Some(_) => (Keep::Spellings, None),
                None => (if fields.is_some() { Keep::Nothing } else { Keep::Values }, None),
            };
            // What is said of one column overrules what is said of all, and both overrule a model.
            let plain = match (field, special.get(&place)) {
                (None, None) => usual.clone(),
                (_, own) => {
                    let known = field.map(|field| field.missing.clone()).unwrap_or_default();
                    plain([&common].into_iter().chain(own).fold(known, overruled_by), earlier)
                }
            };
            Plan { keep, plain }
        };
        let mut plans = Vec::from_iter(names.iter().enumerate().map(plan));
        if fields.is_none() {
            for (names, keep) in
                [(&self.options.text, Keep::Spellings), (&self.options.ignore, Keep::Nothing)]
            {
                for name in names {
                    finder.each_of(name)?.into_iter().for_each(|at| plans[at].keep = keep);
                }
            }
        }
        // If it is absent, that is said when it is asked for.
        for at in self.selection.verbatim.and_then(|name| finder.all(name).ok()).unwrap_or_default()
        {
            let is_alone = plans[at].keep == Keep::Nothing;
            plans[at].keep = if is_alone { Keep::Verbatim } else { Keep::Spellings };
        }
        Ok(plans)
    }
}

fn overruled_by(mut all: MissingWords, more: &MissingWords) -> MissingWords {
    more.except.iter().for_each(|word| all.set(word, false));
    more.also.iter().for_each(|word| all.set(word, true));
    all
}

fn names_no_column(word: &Word) -> Option<Note> {
    let (column, _) = word.splits().next().filter(|split| !split.0.is_empty())?;
    Some(Note::WordNamesNoColumn { column: column.to_owned() })
}
