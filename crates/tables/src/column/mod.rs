//! A named column of one kind.

mod codes;
mod texts;
mod values;

use std::sync::Arc;

use boolcore::Bits;

pub use self::codes::Codes;
pub(crate) use self::texts::TextSet;
pub use self::texts::Texts;
pub(crate) use self::values::Levels;
pub use self::values::{Categories, Numbers, Values};
use crate::field::{Field, Kind};
use crate::notation::{DAY, Decimal, NumberFormat, TimeFormat};

/// A name, a kind and cells. Its clones share the cells.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) field: Field,
    pub(crate) values: Arc<Values>,
    pub(crate) unnamed: bool,
    pub(crate) hidden: bool,
}

impl Column {
    pub(crate) fn new(field: Field, values: Values) -> Self {
        Self { field, values: Arc::new(values), unnamed: false, hidden: false }
    }

    /// A column of 0 and 1.
    pub fn flags(name: impl Into<String>, values: Bits) -> Self {
        Self::new(Field::new(name, Kind::Flag), Values::Flags(values))
    }

    /// A column of numbers, with NaN where one is missing. With only 0 and 1 it is one of flags.
    pub fn numbers(name: impl Into<String>, mut values: Vec<f64>) -> Self {
        // There is one zero, and one NaN, which sorts last.
        values.iter_mut().for_each(|x| *x = if x.is_nan() { f64::NAN } else { *x + 0.0 });
        let has_fraction = values.iter().any(|&x| x.is_finite() && x != (x as i64) as f64);
        let decimal = has_fraction.then_some(Decimal::Point);
        let kind = Kind::Number(NumberFormat { decimal, ..NumberFormat::default() });
        let few = if has_fraction { None } else { Numbers::of_narrow_range(&values) };
        Self::of_numbers(Field::new(name, kind), few.unwrap_or(Numbers::Many(values)))
    }

    /// A column of moments, as seconds since 1970 with NaN where one is missing. If all are at
    /// midnight, they are dates.
    pub fn moments(name: impl Into<String>, seconds: Vec<f64>) -> Self {
        let are_dates = seconds.iter().all(|&seconds| seconds.is_nan() || seconds % DAY == 0.0);
        let format = if are_dates { TimeFormat::DATE } else { TimeFormat::DATE_AND_TIME };
        Self::new(Field::new(name, Kind::Time(format)), Values::Numbers(Numbers::Many(seconds)))
    }

    /// A column of times of day, as seconds since midnight with NaN where one is missing.
    pub fn times_of_day(name: impl Into<String>, seconds: Vec<f64>) -> Self {
        let field = Field::new(name, Kind::Time(TimeFormat::TIME));
        Self::new(field, Values::Numbers(Numbers::Many(seconds)))
    }

    /// A column of this field, or of flags if it has only 0 and 1, with no unit.
    pub(crate) fn of_numbers(field: Field, numbers: Numbers) -> Self {
        let is_bit = |&number: &f64| number == 0.0 || number == 1.0;
        let has_unit = matches!(&field.kind, Kind::Number(format) if format.unit().is_some());
        if has_unit || !numbers.stored().iter().all(|number| is_bit(number) || number.is_nan()) {
            return Self::new(field, Values::Numbers(numbers));
        }
        let is_complete = numbers.stored().iter().all(is_bit);
        let values = match Values::Numbers(numbers) {
            values if is_complete => Values::Flags(values.select(|number| number == 1.0)),
            values => values,
        };
        Self::new(Field { kind: Kind::Flag, ..field }, values)
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.field.name
    }

    /// Its name, kind and notation.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// Its cells.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Whether its cell of the header is empty, as above a saved row index. It is then called
    /// `column 1`, after its place.
    pub fn is_unnamed(&self) -> bool {
        self.unnamed
    }

    /// Whether a workbook hides it.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// One cell as people read it, unless it is missing.
    pub fn text(&self, row: usize) -> Option<String> {
        match &*self.values {
            Values::Categories(all) => all.level(all.codes.get(row)).map(str::to_owned),
            values => Some(values.number(row))
                .filter(|number| !number.is_nan())
                .map(|number| self.field.kind.show(number)),
        }
    }

    /// These rows, in this order. Levels keep their codes.
    pub fn subset(&self, rows: &[usize]) -> Self {
        Self { values: Arc::new(self.values.subset(rows)), ..self.clone() }
    }
}
