//! From cells as they were read to a column of one kind, which is either inferred or asked for.

mod align;
mod cells;
mod decimal;
mod dictionary;
mod infer;
mod levels;
mod memory;
mod numbers;
mod plain;
mod times;

pub(crate) use align::aligned;
pub(crate) use cells::{Cells, Keep};
pub(crate) use decimal::{Convention, Style};
pub(crate) use infer::{Declared, inferred, inferred_categories};
pub(crate) use plain::PlainNumbers;
