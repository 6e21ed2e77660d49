//! The largest inputs that are read. Anything larger is refused before memory is set aside for it.

use crate::error::{Error, Result};

/// The most rows of a table.
pub const MAX_ROWS: usize = 100_000_000;
/// The most columns of a table.
pub const MAX_COLUMNS: usize = 250_000;
/// The most memory that a table's columns may take: a bit for a cell of a 0/1 column, a byte in
/// a column of up to 256 distinct values, and up to 8 bytes in any other.
pub const MAX_TABLE_BYTES: u64 = 4 << 30;
/// The longest row of a text file.
pub const MAX_ROW_BYTES: usize = 16 << 20;
/// The most that the sheets of a workbook may unpack to. Its other parts may take an eighth of this.
pub const MAX_WORKBOOK_BYTES: u64 = 2 << 30;
/// The most rows that the cubes of a PLA may stand for.
pub const MAX_PLA_ROWS: usize = 1 << 24;
/// The most cells in those rows.
pub const MAX_PLA_CELLS: u64 = 1 << 30;

pub(crate) fn check_columns(columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Error::too_large(format!("the table has more than {MAX_COLUMNS} columns")));
    }
    Ok(())
}

pub(crate) fn check_size(rows: usize, bytes: u64) -> Result<()> {
    if rows > MAX_ROWS {
        return Err(Error::too_large(format!("the table has more than {MAX_ROWS} rows")));
    }
    if bytes > MAX_TABLE_BYTES {
        let limit = MAX_TABLE_BYTES >> 30;
        return Err(Error::too_large(format!(
            "the table would take more than {limit} GiB of memory; use fewer rows or columns"
        )));
    }
    Ok(())
}
