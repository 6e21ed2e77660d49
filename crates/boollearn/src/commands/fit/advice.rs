//! Notes on what would give a better rule.

use tables::{Column, Table, Values};

use super::findings::Findings;

/// A class is rare if fewer than one row in this many has it.
const RARE_ONE_IN: usize = 10;
/// With fewer values than this, dates serve well as categories.
const MANY_DATES: usize = 13;

pub(super) fn notes(findings: &Findings, table: &Table) -> Vec<String> {
    let is_input = |column: &&Column| !findings.left_out.iter().any(|name| name == column.name());
    let dates = table.columns().iter().filter(is_input).filter(|column| holds_dates(column));
    let mut notes = Vec::from_iter(dates.map(|column| {
        format!(
            "{:?} holds dates, which are read as categories without an order; \
             write them as numbers, such as 20240131, or leave them out with --ignore",
            column.name()
        )
    }));
    let rare_rows = findings.train.classes().into_iter().min().unwrap_or(0);
    let is_rare = rare_rows > 0 && RARE_ONE_IN * rare_rows < findings.train.rows();
    if is_rare && !findings.balanced && !findings.timed_out && findings.model.rule().k() == 0 {
        notes.push(
            "one class is rare, so a constant is hard to beat; \
             --balanced looks for the rows in which that class is more likely"
                .into(),
        );
    }
    notes
}

/// Whether each value starts with three numbers that are joined as in 2024-01-31 or 31/1/24.
fn holds_dates(column: &Column) -> bool {
    let Values::Categories(categories) = column.values() else { return false };
    let is_number = |part: &str| part.len() <= 4 && part.parse::<u16>().is_ok();
    let is_date = |level: &str| {
        let day = level.split([' ', 'T']).next().unwrap_or(level);
        day.split(['-', '/', '.']).map(is_number).eq([true; 3])
    };
    let levels = categories.level_count();
    levels >= MANY_DATES && (0..levels).filter_map(|code| categories.level(code)).all(is_date)
}
