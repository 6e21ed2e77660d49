//! Parquet files, through Arrow.

use std::fmt::Display;
use std::io::Read;

use arrow_schema::Schema;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde_json::Value;

use super::raw::RawTable;
use super::request::Request;
use crate::error::{Error, Result};
use crate::limits::{self, MAX_TABLE_BYTES};
use crate::typing::{Convention, Keep};

const BATCH_ROWS: usize = 1 << 13;

pub(super) fn read(input: impl Read, request: &Request) -> Result<RawTable> {
    // The file's index is at its end, and the input may be a pipe.
    let mut file = Vec::new();
    limits::check_size(0, input.take(MAX_TABLE_BYTES + 1).read_to_end(&mut file)? as u64)?;
    let mut builder =
        ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(file)).map_err(damaged)?;
    let rows = builder.metadata().file_metadata().num_rows();
    limits::check_size(usize::try_from(rows).map_err(damaged)?, 0)?;

    let names = Vec::from_iter(builder.schema().fields().iter().map(|field| field.name().clone()));
    let plans = request.plans(&names, Convention::Point, &mut Vec::new())?;
    let kept = Vec::from_iter((0..plans.len()).filter(|&at| plans[at].keep != Keep::Nothing));
    // If a column is absent, the message lists all that there are.
    let selection = request.selection;
    let wanted = selection
        .fields
        .as_ref()
        .map(|fields| fields.len() + usize::from(selection.verbatim.is_some()));
    if wanted == Some(kept.len()) && !kept.is_empty() {
        let mask = ProjectionMask::roots(builder.parquet_schema(), kept);
        builder = builder.with_projection(mask);
    }
    let indices = pandas_indices(builder.schema()).unwrap_or_default();
    let mut table =
        super::arrow::read(builder.with_batch_size(BATCH_ROWS).build().map_err(damaged)?, request)?;
    // pandas saves its index last, where a label would be. In CSV it stands first.
    table.columns.sort_by_key(|column| !indices.iter().any(|name| *name == *column.name));
    Ok(table)
}

fn pandas_indices(schema: &Schema) -> Option<Vec<Value>> {
    let pandas: Value = serde_json::from_str(schema.metadata().get("pandas")?).ok()?;
    pandas["index_columns"].as_array().cloned()
}

fn damaged(cause: impl Display) -> Error {
    Error::malformed(format!("this is not a Parquet file that can be read: {cause}"))
}
