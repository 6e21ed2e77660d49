//! Dates and times in their usual spellings. Each is held as seconds: since 1970 if it has a date,
//! and else since midnight. One with an offset from UTC is moved to UTC.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

/// The seconds of a day.
pub(crate) const DAY: f64 = 86_400.0;

const ISO_DATE: &str = "%Y-%m-%d";
/// Patterns of `strftime`. Of two that differ in order alone, the one with the day first leads.
const DATES: [&str; 24] = [
    ISO_DATE,
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d.%m.%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d.%m.%y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%A, %d %B %Y",
    "%A, %B %d, %Y",
    "%a, %d %b %Y",
    "%Y-%m",
    "%b %Y",
    "%b-%Y",
];
const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// What a date like `01/02/2024` starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// It is the first of February.
    DayFirst,
    /// It is the second of January.
    MonthFirst,
}

/// How a column writes its dates, its times of day, or both, as patterns of `strftime`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct TimeFormat {
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<&'static str>,
}

impl TimeFormat {
    /// `2024-01-31`
    pub const DATE: Self = Self { date: Some(ISO_DATE), clock: None };
    /// `2024-01-31 13:00:00`
    pub const DATE_AND_TIME: Self = Self { date: Some(ISO_DATE), clock: Some(CLOCKS[0]) };
    /// `13:00:00`
    pub const TIME: Self = Self { date: None, clock: Some(CLOCKS[0]) };

    /// The pattern of the date, if there is one.
    pub fn date(self) -> Option<&'static str> {
        self.date
    }

    /// The pattern of the time of day, if there is one.
    pub fn clock(self) -> Option<&'static str> {
        self.clock
    }

    /// The format of ISO 8601 that has the same parts.
    pub fn iso(self) -> Self {
        Self { date: self.date.and(Some(ISO_DATE)), clock: self.clock.and(Some(CLOCKS[0])) }
    }

    /// A moment in this format.
    pub fn show(self, seconds: f64) -> String {
        let pattern = Vec::from_iter(self.date.into_iter().chain(self.clock)).join(" ");
        match Timestamp::from_microsecond((seconds * 1e6).round() as i64) {
            Ok(moment) => Offset::UTC.to_datetime(moment).strftime(&pattern).to_string(),
            Err(_) => seconds.to_string(),
        }
    }

    /// The seconds of a cell that has this date, with any time of day or none.
    pub fn parse(self, cell: &str) -> Option<f64> {
        self.read(cell).map(|(seconds, _)| seconds)
    }

    /// The formats in which `cell` is a date or a time. There are two if its order is unclear.
    pub(crate) fn candidates(cell: &str) -> Vec<Self> {
        if !cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return Vec::new();
        }
        let dates = DATES.into_iter().map(Some).chain([None]);
        dates.filter_map(|date| Some(Self { date, clock: None }.read(cell)?.1)).collect()
    }

    /// What its date starts with, if another format has the same in the other order.
    pub(crate) fn order(self) -> Option<DateOrder> {
        match self.date?.get(..5)? {
            "%d/%m" | "%d-%m" => Some(DateOrder::DayFirst),
            "%m/%d" | "%m-%d" => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    /// The seconds of a cell, and this format with the finer of its own clock and the cell's.
    pub(crate) fn read(self, cell: &str) -> Option<(f64, Self)> {
        let (midnight, rest) = match self.date {
            Some(pattern) => read_date(pattern, cell)?,
            None => (0.0, cell),
        };
        if rest.is_empty() && self.date.is_some() {
            return Some((midnight, self));
        }
        let rest = if self.date.is_some() { rest.strip_prefix([' ', 'T'])? } else { rest };
        let timed = |clock| read_clock(clock, rest).map(|seconds| (seconds, clock));
        let (seconds, clock) = self.clock.into_iter().chain(CLOCKS).find_map(timed)?;
        // A date that was saved with midnight is still a date.
        let says_more = seconds != 0.0 || self.date.is_none();
        let is_finer = says_more && self.clock.is_none_or(|known| known.len() < clock.len());
        Some((
            midnight + seconds,
            if is_finer { Self { clock: Some(clock), ..self } } else { self },
        ))
    }
}

/// The seconds of a date, a time or both in ISO 8601, and which it is.
pub(crate) fn iso_seconds(cell: &str) -> Option<(f64, TimeFormat)> {
    TimeFormat::DATE.read(cell).or_else(|| TimeFormat::TIME.read(cell))
}

/// Whether a cell that was read as a time has an offset that moves it.
pub(crate) fn has_offset(cell: &str) -> bool {
    let offset = cell.split_once(':').and_then(|(_, clock)| clock.split_once(['+', '-']));
    offset.is_some_and(|(_, digits)| digits.contains(|digit| matches!(digit, '1'..='9')))
}

/// The seconds at the start of the day that `cell` starts with, and the rest of the cell.
fn read_date<'a>(pattern: &str, cell: &'a str) -> Option<(f64, &'a str)> {
    let (parts, length) = BrokenDownTime::parse_prefix(pattern, cell).ok()?;
    // `%Y` takes a short year too, and `1.2.10` is more likely a version than a date.
    let is_short = parts.year()? < 1000 || pattern == "%d.%m.%y" && length < 8;
    let date = Date::new(parts.year()?, parts.month()?, parts.day().unwrap_or(1)).ok()?;
    let since_1970 = date.duration_since(Date::constant(1970, 1, 1));
    (!is_short).then_some((since_1970.as_secs_f64(), cell.get(length..)?))
}

fn read_clock(pattern: &str, text: &str) -> Option<f64> {
    let (parts, length) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
    // `1:2` is a ratio.
    let minutes = text.split(':').nth(1)?;
    minutes.get(..2)?.parse::<u8>().ok()?;
    let offset = match text.get(length..)?.trim_start() {
        "" | "Z" | "UTC" => 0,
        offset => ["%:z", "%z", "%:::z"]
            .into_iter()
            .find_map(|pattern| BrokenDownTime::parse(pattern, offset).ok()?.offset())?
            .seconds(),
    };
    let since_midnight = parts.to_time().ok()?.duration_since(jiff::civil::Time::midnight());
    Some(since_midnight.as_secs_f64() - f64::from(offset))
}

impl<'de> Deserialize<'de> for TimeFormat {
    /// Only known patterns are taken, since exports translate them.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Patterns {
            date: Option<String>,
            clock: Option<String>,
        }
        let known = |pattern: Option<String>, all: &[&'static str]| {
            let find = |pattern| all.iter().copied().find(|known| *known == pattern);
            pattern.map(|pattern| find(pattern).ok_or(())).transpose()
        };
        let Patterns { date, clock } = Patterns::deserialize(deserializer)?;
        match (known(date, &DATES), known(clock, &CLOCKS)) {
            (Ok(date), Ok(clock)) if date.or(clock).is_some() => Ok(Self { date, clock }),
            _ => Err(serde::de::Error::custom("this is no known format of a date or time")),
        }
    }
}
