//! What a probe found, and how far to trust it.

mod agreement;
mod event;
mod fields;
mod findings;
mod kind_text;
mod kinds;
mod summary;
mod terms;
mod text;
mod words;

pub use event::Event;
pub use fields::{
    Cause, Coverage, Example, Flakiness, Fresh, Kind, NamedFormula, Report, Share, Verdict,
};
pub(crate) use findings::Findings;
