//! The three ways in which cells are stored.

use std::sync::Arc;

use boolcore::Bits;

use super::codes::Codes;
use super::texts::Texts;

/// The cells of a column.
#[derive(Clone, Debug)]
pub enum Values {
    /// Only 0 and 1, with none missing.
    Flags(Bits),
    /// Numbers, dates or times, with NaN where one is missing.
    Numbers(Numbers),
    /// Text.
    Categories(Categories),
}

impl Values {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Flags(bits) => bits.len(),
            Self::Numbers(numbers) => numbers.rows(),
            Self::Categories(categories) => categories.codes.len(),
        }
    }

    /// A row's number, or the code of its category, or NaN if it is missing.
    #[inline]
    pub fn number(&self, row: usize) -> f64 {
        match self {
            Self::Flags(bits) => f64::from(bits.get(row)),
            Self::Numbers(numbers) => numbers.get(row),
            Self::Categories(categories) => {
                let code = categories.codes.get(row);
                categories.level(code).map_or(f64::NAN, |_| code as f64)
            }
        }
    }

    /// The rows whose [`number`](Self::number) passes `test`.
    #[inline]
    pub fn select(&self, test: impl Fn(f64) -> bool) -> Bits {
        let by_level = |codes: &Codes, passes: Vec<bool>| codes.select(|code| passes[code]);
        match self {
            Self::Flags(bits) => match (test(0.0), test(1.0)) {
                (false, true) => bits.clone(),
                (true, false) => !bits.clone(),
                (true, true) => Bits::ones(bits.len()),
                (false, false) => Bits::zeros(bits.len()),
            },
            Self::Numbers(Numbers::Many(values)) => Bits::passing(values, test),
            Self::Numbers(Numbers::Few { levels, codes }) => {
                by_level(codes, levels.iter().map(|&level| test(level)).collect())
            }
            Self::Categories(categories) => {
                let number = |code| categories.level(code).map_or(f64::NAN, |_| code as f64);
                let codes = 0..categories.level_count();
                by_level(&categories.codes, codes.map(|code| test(number(code))).collect())
            }
        }
    }

    /// The rows that have no value.
    pub fn missing(&self) -> Bits {
        self.select(f64::is_nan)
    }

    pub(super) fn subset(&self, rows: &[usize]) -> Self {
        match self {
            Self::Flags(bits) => Self::Flags(bits.gather(rows)),
            Self::Numbers(Numbers::Few { levels, codes }) => {
                Self::Numbers(Numbers::Few { levels: levels.clone(), codes: codes.subset(rows) })
            }
            Self::Numbers(Numbers::Many(values)) => {
                Self::Numbers(Numbers::Many(rows.iter().map(|&row| values[row]).collect()))
            }
            Self::Categories(all) => Self::Categories(Categories {
                levels: all.levels.clone(),
                codes: all.codes.subset(rows),
            }),
        }
    }
}

/// A column of numbers, with NaN where one is missing. The two forms differ only in memory.
#[derive(Clone, Debug)]
pub enum Numbers {
    /// Up to [`MOST_LEVELS`](Self::MOST_LEVELS) distinct values.
    Few {
        /// The values in rising order, then any NaN. A subset may not use them all.
        levels: Vec<f64>,
        /// Each row's index into `levels`.
        codes: Codes,
    },
    /// Each row's value.
    Many(Vec<f64>),
}

impl Numbers {
    /// The most values whose codes fit in a byte.
    pub const MOST_LEVELS: usize = 256;

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Few { codes, .. } => codes.len(),
            Self::Many(values) => values.len(),
        }
    }

    /// The value of one row.
    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match self {
            Self::Few { levels, codes } => levels[codes.get(row)],
            Self::Many(values) => values[row],
        }
    }

    /// Every row's value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> + '_ {
        (0..self.rows()).map(|row| self.get(row))
    }

    /// Values among which are those of all rows, though maybe not in the order of the rows.
    pub fn stored(&self) -> &[f64] {
        match self {
            Self::Few { levels, .. } => levels,
            Self::Many(values) => values,
        }
    }

    /// A column whose code `c` stands for `numbers[c]`. Codes that no row has may be anything.
    pub(crate) fn from_codes(numbers: &[f64], codes: Codes) -> Self {
        let used = numbers.iter().zip(codes.counts(numbers.len())).filter(|level| level.1 > 0);
        let mut levels = Vec::from_iter(used.map(|level| *level.0));
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup_by(|a, b| a.total_cmp(b).is_eq());
        if levels.len() > Self::MOST_LEVELS {
            return Self::Many(codes.look_up(numbers));
        }
        let place = |number| levels.binary_search_by(|level| level.total_cmp(number)).unwrap_or(0);
        let codes = codes.renumbered(&Vec::from_iter(numbers.iter().map(place)));
        Self::Few { levels, codes }
    }

    /// Whole numbers as a byte for each row, if they lie close enough together.
    pub(crate) fn of_narrow_range(whole: &[f64]) -> Option<Self> {
        const MISSING: u8 = (Numbers::MOST_LEVELS - 1) as u8;
        let (mut least, mut greatest) = (f64::MAX, f64::MIN);
        for &number in whole {
            if number < least || number > greatest {
                (least, greatest) = (least.min(number), greatest.max(number));
                if greatest - least >= f64::from(MISSING) {
                    return None;
                }
            }
        }
        let offset = |&number: &f64| if number.is_nan() { MISSING } else { (number - least) as u8 };
        let offsets = Vec::from_iter(whole.iter().map(offset));
        let mut occurs = [false; Self::MOST_LEVELS];
        offsets.iter().for_each(|&offset| occurs[usize::from(offset)] = true);
        let (mut levels, mut places) = (Vec::new(), [0; Self::MOST_LEVELS]);
        for offset in (0..=MISSING).filter(|&offset| occurs[usize::from(offset)]) {
            places[usize::from(offset)] = levels.len();
            levels.push(if offset == MISSING { f64::NAN } else { least + f64::from(offset) });
        }
        let mut codes = Codes::default();
        codes.extend(MISSING.into(), offsets.iter().map(|&offset| places[usize::from(offset)]));
        Some(Self::Few { levels, codes })
    }

    /// The same rows with each value changed.
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Few { levels, codes } => {
                Self::from_codes(&Vec::from_iter(levels.into_iter().map(change)), codes)
            }
            Self::Many(values) => Self::Many(values.into_iter().map(change).collect()),
        }
    }
}

/// A column of text. Its distinct values, the levels, are numbered in order of first appearance.
#[derive(Clone, Debug)]
pub struct Categories {
    pub(crate) levels: Arc<Levels>,
    pub(crate) codes: Codes,
}

#[derive(Debug)]
pub(crate) struct Levels {
    /// The empty text stands for a missing value.
    pub(crate) texts: Texts,
    /// The line of the file where each first stands, or 0.
    pub(crate) lines: Vec<usize>,
    pub(crate) first_missing_word: Option<String>,
}

impl Categories {
    /// The number of levels, with one for missing values. A subset may not use them all.
    pub fn level_count(&self) -> usize {
        self.levels.texts.len()
    }

    /// A level in its commonest spelling, or `None` for a missing value.
    #[inline]
    pub fn level(&self, code: usize) -> Option<&str> {
        Some(self.levels.texts.get(code)).filter(|level| !level.is_empty())
    }

    /// The line of the file where a level first stands, if that is known.
    pub fn line(&self, code: usize) -> Option<usize> {
        Some(self.levels.lines[code]).filter(|&line| line > 0)
    }

    /// How the first missing value was written.
    pub fn missing_word(&self) -> Option<&str> {
        self.levels.first_missing_word.as_deref()
    }

    /// Each row's level.
    pub fn codes(&self) -> &Codes {
        &self.codes
    }
}
