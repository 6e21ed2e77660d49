//! What the text of one cell means.

mod missing;
mod number;
mod time;

pub use missing::MissingWords;
pub(crate) use missing::{SPREADSHEET_ERRORS, is_spreadsheet_error};
pub use number::{Decimal, NumberFormat, plain_number};
pub(crate) use number::{Written, is_inexact, marked_number};
pub(crate) use time::{DAY, has_offset, iso_seconds};
pub use time::{DateOrder, TimeFormat};

/// The ways of writing false and true, in lower case.
pub const TRUTH_WORDS: [[&str; 6]; 2] =
    [["false", "f", "no", "n", "0", "0.0"], ["true", "t", "yes", "y", "1", "1.0"]];

/// 0 or 1, if `text` is one of the [`TRUTH_WORDS`] in any case.
pub fn truth_of(text: &str) -> Option<usize> {
    TRUTH_WORDS.iter().position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
}
