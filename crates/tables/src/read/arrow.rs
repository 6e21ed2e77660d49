//! Arrow's record batches and arrays, whose columns keep their own types.

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, RecordBatch, RecordBatchReader, downcast_primitive_array, types,
};
use arrow_schema::{DataType, TimeUnit};

use super::raw::{Content, RawColumn, RawTable, map_columns};
use super::request::{Plan, Request, Selection};
use crate::column::Column;
use crate::error::{Cause, Error, Remedy, Result};
use crate::limits;
use crate::notation::DAY;
use crate::options::ReadOptions;
use crate::typing::{Cells, Convention, Declared, Keep};
use crate::wording::{counted, quoted};

/// How pandas starts the name of an index that has none.
const INDEX: &str = "__index_level_";
/// The names of time zones whose times need no moving.
const UTC: [&str; 7] = ["UTC", "Etc/UTC", "GMT", "Z", "+00:00", "+0000", "tzutc()"];

/// A column in memory.
#[derive(Clone, Debug)]
pub struct ArrowColumn {
    /// Its name.
    pub name: String,
    /// The type of its cells.
    pub kind: DataType,
    /// Its cells, in any number of arrays of that type.
    pub chunks: Vec<ArrayRef>,
    /// How any strings among them are read.
    pub strings: Strings,
}

/// What the strings of an [`ArrowColumn`] may stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strings {
    /// Those of a dictionary are categories. Others may also be dates or measurements.
    ByType,
    /// Any of these, even in a dictionary, which then only saves room.
    Plain,
    /// They are read as those of a text file, so they may be numbers too.
    Untyped,
}

impl ArrowColumn {
    fn read(self, plan: Plan, rows: usize) -> Result<RawColumn> {
        let own_rows = self.chunks.iter().map(Array::len).sum();
        if own_rows != rows {
            let (name, own_rows) = (quoted(&self.name), counted(own_rows, "row"));
            return Err(Error::malformed(format!("column {name} has {own_rows}, not {rows}")));
        }
        let mut builder = match (Builder::new(&self.kind, &plan), self.strings) {
            (Builder::Text(cells, _), Strings::Plain) => Builder::Text(cells, Declared::Strings),
            (Builder::Text(..), Strings::Untyped) => Builder::Text(plan.cells(), Declared::Nothing),
            (builder, _) => builder,
        };
        self.chunks.iter().for_each(|chunk| builder.append(chunk, &plan));
        Ok(builder.finish(&self.name, &self.kind, plan))
    }
}

impl RawTable {
    /// Reads the selected ones of some columns, each of which must have this many rows.
    pub fn from_columns(
        mut columns: Vec<ArrowColumn>,
        rows: usize,
        options: &ReadOptions,
        selection: &Selection,
    ) -> Result<Self> {
        limits::check_columns(columns.len())?;
        limits::check_size(rows, 0)?;
        columns.retain(|column| !column.name.starts_with(INDEX));
        let (request, mut notes) = (Request { options, selection }, Vec::new());
        let names = Vec::from_iter(columns.iter().map(|column| column.name.clone()));
        let plans = request.plans(&names, Convention::Point, &mut notes)?;
        let planned = columns.into_iter().zip(plans).collect();
        let columns = map_columns(planned, rows, |(column, plan)| column.read(plan, rows));
        let columns = columns.into_iter().collect::<Result<_>>()?;
        Self::new(columns, rows, Convention::Point, notes).finished(&request)
    }
}

pub(super) fn read(batches: impl RecordBatchReader, request: &Request) -> Result<RawTable> {
    let (schema, mut notes) = (batches.schema(), Vec::new());
    limits::check_columns(schema.fields().len())?;
    let names = Vec::from_iter(schema.fields().iter().map(|field| field.name().clone()));
    let plans = request.plans(&names, Convention::Point, &mut notes)?;
    let kinds = schema.fields().iter().map(|field| field.data_type());
    let mut columns =
        Vec::from_iter(kinds.zip(&plans).map(|(kind, plan)| Builder::new(kind, plan)));
    let mut rows = 0;
    for batch in batches {
        let batch: RecordBatch = batch.map_err(Error::malformed)?;
        rows += batch.num_rows();
        limits::check_size(rows, columns.iter().map(|column| column.bytes_at(rows)).sum())?;
        for ((column, array), plan) in columns.iter_mut().zip(batch.columns()).zip(&plans) {
            column.append(array, plan);
        }
    }
    let finished = columns.into_iter().zip(schema.fields()).zip(plans);
    let finished = finished
        .map(|((column, field), plan)| column.finish(field.name(), field.data_type(), plan));
    let columns = finished.filter(|column| !column.name.starts_with(INDEX)).collect();
    Ok(RawTable::new(columns, rows, Convention::Point, notes))
}

/// One column so far.
enum Builder {
    Numbers(Vec<f64>),
    Text(Cells, Declared),
    Unsupported,
}

impl Builder {
    fn new(kind: &DataType, plan: &Plan) -> Self {
        let keep = if plan.keep == Keep::Values { Keep::Spellings } else { plan.keep };
        let text = |declared| Self::Text(Plan { keep, ..plan.clone() }.cells(), declared);
        match kind {
            _ if keep == Keep::Nothing => text(Declared::Nothing),
            DataType::Dictionary(_, levels) if levels.is_string() => text(Declared::Nominal),
            DataType::Dictionary(_, levels) => Self::new(levels, plan),
            DataType::Boolean | DataType::Null => text(Declared::Nominal),
            kind if kind.is_string() => text(Declared::Strings),
            kind if scale(kind).is_some() => Self::Numbers(Vec::new()),
            _ => Self::Unsupported,
        }
    }

    fn bytes_at(&self, rows: usize) -> u64 {
        match self {
            Self::Numbers(_) => 8 * rows as u64,
            Self::Text(cells, _) => cells.bytes_at(rows),
            Self::Unsupported => 0,
        }
    }

    fn append(&mut self, array: &dyn Array, plan: &Plan) {
        if plan.keep == Keep::Nothing {
            return;
        }
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            let levels = dictionary.values();
            if let (Self::Text(cells, _), Some(strings)) = (&mut *self, strings(levels))
                && (1..=array.len()).contains(&levels.len())
            {
                let is_known = |row| dictionary.keys().is_valid(row);
                let keys = dictionary.normalized_keys().into_iter().enumerate();
                let keys = keys.map(|(row, key)| is_known(row).then_some(key));
                return cells.push_keyed(&Vec::from_iter(strings), keys);
            }
            match arrow_select::take::take(dictionary.values(), dictionary.keys(), None) {
                Ok(rows) => self.append(&rows, plan),
                Err(_) => *self = Self::Unsupported,
            }
            return;
        }
        // Whole numbers that a float cannot hold are read from their digits, as in a text file.
        if let Self::Numbers(numbers) = self
            && whole_numbers(array)
                .is_some_and(|mut all| all.any(|x| x.is_some_and(|x| x.abs() >= 1 << 53)))
        {
            let mut cells = plan.cells();
            numbers.iter().for_each(|x| {
                cells.push(&if x.is_nan() { String::new() } else { x.to_string() }, 0)
            });
            *self = Self::Text(cells, Declared::Nothing);
        }
        match self {
            Self::Numbers(numbers) => append_numbers(numbers, array),
            Self::Text(cells, _) => append_text(cells, array),
            Self::Unsupported => {}
        }
    }

    fn finish(self, name: &str, kind: &DataType, plan: Plan) -> RawColumn {
        let kind = if let DataType::Dictionary(_, levels) = kind { &**levels } else { kind };
        let (content, declared) = match self {
            Self::Text(cells, declared) => (Content::Cells(cells), declared),
            Self::Numbers(values) => {
                let column = match kind {
                    DataType::Time32(_) | DataType::Time64(_) => Column::times_of_day(name, values),
                    DataType::Date32 | DataType::Date64 | DataType::Timestamp(..) => {
                        Column::moments(name, values)
                    }
                    _ => Column::numbers(name, values),
                };
                (Content::Typed(column, plan), Declared::Nothing)
            }
            Self::Unsupported => {
                let error = unsupported(name, kind).with([Remedy::Ignore(name.to_owned())]);
                (Content::Unreadable(error), Declared::Nothing)
            }
        };
        RawColumn { zoned: is_zoned(kind), ..RawColumn::new(name.to_owned(), content, declared) }
    }
}

fn unsupported(name: &str, kind: &DataType) -> Error {
    match kind {
        DataType::Duration(_) | DataType::Interval(_) => {
            Cause::Durations { column: name.to_owned() }.into()
        }
        _ => Error::malformed(format!(
            "column {} has the type {kind}, which is no number, date or text",
            quoted(name)
        )),
    }
}

fn is_zoned(kind: &DataType) -> bool {
    let DataType::Timestamp(_, Some(zone)) = kind else { return false };
    !UTC.iter().any(|name| name.eq_ignore_ascii_case(zone))
}

/// What the stored numbers of a type are multiplied and then divided by. Time is in seconds.
fn scale(kind: &DataType) -> Option<(f64, f64)> {
    use DataType::*;
    match kind {
        Date32 => Some((DAY, 1.0)),
        Date64 => Some((1.0, 1e3)),
        Timestamp(unit, _) | Time32(unit) | Time64(unit) => Some(match unit {
            TimeUnit::Second => (1.0, 1.0),
            TimeUnit::Millisecond => (1.0, 1e3),
            TimeUnit::Microsecond => (1.0, 1e6),
            TimeUnit::Nanosecond => (1.0, 1e9),
        }),
        Decimal32(_, digits) | Decimal64(_, digits) | Decimal128(_, digits) => {
            Some((1.0, 10f64.powi(i32::from(*digits))))
        }
        kind => (kind.is_integer() || kind.is_floating()).then_some((1.0, 1.0)),
    }
}

/// The stored numbers of Arrow's types.
trait Stored {
    fn number(self) -> f64;
}

macro_rules! stored {
    ($($kind:ty),* => |$value:pat_param| $number:expr) => {
        $(impl Stored for $kind {
            fn number(self) -> f64 {
                let $value = self;
                $number
            }
        })*
    };
}
stored!(i8, i16, i32, u8, u16, u32, f32, half::f16 => |value| value.into());
stored!(f64 => |value| value);
stored!(i64, u64, i128 => |value| value as f64);
stored!(arrow_buffer::i256, types::IntervalDayTime, types::IntervalMonthDayNano => |_| f64::NAN);

fn append_numbers(numbers: &mut Vec<f64>, array: &dyn Array) {
    let (start, (factor, divisor)) =
        (numbers.len(), scale(array.data_type()).unwrap_or((1.0, 1.0)));
    downcast_primitive_array!(
        array => numbers.extend(array.values().iter().map(|value| value.number())),
        _ => numbers.resize(start + array.len(), f64::NAN),
    );
    let added = &mut numbers[start..];
    if (factor, divisor) != (1.0, 1.0) {
        added.iter_mut().for_each(|number| *number = *number * factor / divisor);
    }
    for (number, is_known) in added.iter_mut().zip(array.nulls().into_iter().flatten()) {
        *number = if is_known { *number } else { f64::NAN };
    }
}

/// The values of an array of the widest integers.
fn whole_numbers(array: &dyn Array) -> Option<Box<dyn Iterator<Item = Option<i128>> + '_>> {
    match array.data_type() {
        DataType::Int64 => Some(Box::new(
            array.as_primitive::<types::Int64Type>().iter().map(|x| x.map(i128::from)),
        )),
        DataType::UInt64 => Some(Box::new(
            array.as_primitive::<types::UInt64Type>().iter().map(|x| x.map(i128::from)),
        )),
        _ => None,
    }
}

/// The values of an array of strings.
fn strings(array: &dyn Array) -> Option<Box<dyn Iterator<Item = Option<&str>> + '_>> {
    match array.data_type() {
        DataType::Utf8 => Some(Box::new(array.as_string::<i32>().iter())),
        DataType::LargeUtf8 => Some(Box::new(array.as_string::<i64>().iter())),
        DataType::Utf8View => Some(Box::new(array.as_string_view().iter())),
        _ => None,
    }
}

fn append_text(cells: &mut Cells, array: &dyn Array) {
    if let Some(strings) = strings(array) {
        strings.for_each(|string| cells.push_string(string));
    } else if let Some(truths) = array.as_boolean_opt() {
        let keys = truths.iter().map(|truth| truth.map(usize::from));
        cells.push_keyed(&[Some("False"), Some("True")], keys);
    } else if let Some(all) = whole_numbers(array) {
        all.for_each(|number| cells.push_string(number.map(|x| x.to_string()).as_deref()));
    } else {
        (0..array.len()).for_each(|_| cells.push_string(None));
    }
}
