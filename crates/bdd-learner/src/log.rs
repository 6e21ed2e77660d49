//! Every point that was asked about, and every answer.

use std::collections::BTreeSet;

use boolcore::{Bits, Point};
use oracles::Answer;
use rustc_hash::FxHashMap;

/// A vote on a point that has been answered ends after more "don't know" than this.
const MOST_DECLINES: u32 = 30;

/// A point's place in the [`Log`].
pub(crate) type Row = usize;

/// The answers of one output at one point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// How often it said 0, and how often 1.
    votes: [u16; 2],
    first: bool,
    /// How often it said "don't know".
    declines: u16,
    /// The value that the learner presumes in place of that.
    presumed: Option<bool>,
    /// A teacher has shown the true value.
    pub(crate) is_proved: bool,
    /// The learner takes the answer for a lie.
    pub(crate) is_overruled: bool,
}

impl Tally {
    /// The answer that was given most.
    pub(crate) fn majority(self) -> Option<bool> {
        (self.lead() > 0).then_some(self.votes[1] > self.votes[0])
    }

    /// The majority or else the presumed value, unless it is overruled.
    pub(crate) fn belief(self) -> Option<bool> {
        self.majority().or(self.presumed).filter(|_| !self.is_overruled)
    }

    pub(crate) fn lead(self) -> u32 {
        self.votes[0].abs_diff(self.votes[1]).into()
    }

    pub(crate) fn count(self) -> u32 {
        u32::from(self.votes[0]) + u32::from(self.votes[1])
    }

    /// Whether an answer leads by `lead`, or asking again can tell nothing.
    pub(crate) fn is_sure(self, lead: u32) -> bool {
        // Where it has answered before, one "don't know" must not make a flipped answer final.
        let is_declined = u32::from(self.declines) > MOST_DECLINES * self.count().min(1);
        self.lead() >= lead || is_declined || self.is_proved || self.votes.contains(&u16::MAX)
    }

    /// The answers after the first that are in the minority. The first is left out because a point
    /// is often asked about again just because its answer looked wrong.
    fn flips(self) -> f64 {
        let later = |value: bool| {
            f64::from(self.votes[usize::from(value)]) - f64::from(self.first == value)
        };
        match self.majority() {
            Some(value) => later(!value),
            None => f64::from(self.count().saturating_sub(1)) / 2.0,
        }
    }
}

/// All the answers of one output.
#[derive(Default)]
pub(crate) struct Sheet {
    tallies: Vec<Tally>,
    /// The rows that are believed to be 0, and to be 1.
    believed: [Bits; 2],
    overruled: BTreeSet<Row>,
    presumed: Vec<Row>,
    repeats: u64,
    flips: f64,
    is_noisy: bool,
}

impl Sheet {
    pub(crate) fn tally(&self, row: Row) -> Tally {
        self.tallies[row]
    }

    /// The rows that are believed to have `value`, 64 to a word.
    pub(crate) fn believed(&self, value: bool) -> &[u64] {
        self.believed[usize::from(value)].words()
    }

    /// Whether it has given both answers at one point.
    pub(crate) fn is_noisy(&self) -> bool {
        self.is_noisy
    }

    /// The share of its answers that seem to be flipped.
    pub(crate) fn noise_rate(&self) -> f64 {
        if self.is_noisy { self.flips.max(0.5) / self.repeats as f64 } else { 0.0 }
    }

    /// A rate that its noise is unlikely to pass, which is well above the estimate while that rests
    /// on few answers.
    pub(crate) fn noise_bound(&self) -> f64 {
        (self.flips + self.flips.max(0.0).sqrt() + 1.0) / (self.repeats + 10) as f64
    }

    pub(crate) fn overruled(&self) -> impl Iterator<Item = Row> {
        self.overruled.iter().copied()
    }

    pub(crate) fn set_overruled(&mut self, row: Row, is_overruled: bool) {
        self.update(row, |tally| tally.is_overruled = is_overruled);
    }

    /// Notes that `value` was seen at a point near to `row`. An answer that this bears out was no
    /// lie, and if there is no answer then the value is presumed.
    pub(crate) fn corroborate(&mut self, row: Row, value: bool) {
        match self.tallies[row].majority() {
            Some(said) if said == value => self.set_overruled(row, false),
            Some(_) => {}
            None => {
                self.presumed.push(row);
                self.update(row, |tally| tally.presumed = Some(value));
            }
        }
    }

    pub(crate) fn forget_presumed(&mut self) {
        for row in std::mem::take(&mut self.presumed) {
            self.update(row, |tally| tally.presumed = None);
        }
    }

    /// Replaces whatever was said at `row` by the truth.
    pub(crate) fn prove(&mut self, row: Row, value: bool) {
        let votes = [u16::from(!value), u16::from(value)];
        self.update(row, |tally| *tally = Tally { votes, is_proved: true, ..Tally::default() });
    }

    fn record(&mut self, row: Row, answer: Answer) {
        let before = self.tallies[row];
        let Some(value) = answer.value() else {
            return self.update(row, |tally| tally.declines = tally.declines.saturating_add(1));
        };
        self.update(row, |tally| {
            tally.first = if before.count() == 0 { value } else { before.first };
            tally.votes[usize::from(value)] = before.votes[usize::from(value)].saturating_add(1);
        });
        self.repeats += u64::from(before.count() > 0);
        self.flips += self.tallies[row].flips() - before.flips();
        self.is_noisy |= before.votes[usize::from(!value)] > 0;
    }

    fn update(&mut self, row: Row, change: impl FnOnce(&mut Tally)) {
        change(&mut self.tallies[row]);
        match self.tallies[row].is_overruled {
            true => self.overruled.insert(row),
            false => self.overruled.remove(&row),
        };
        for value in [false, true] {
            self.believed[usize::from(value)].set(row, self.tallies[row].belief() == Some(value));
        }
    }
}

/// The points in the order in which they came, with a [`Sheet`] for each output.
#[derive(Default)]
pub(crate) struct Log {
    points: Vec<Point>,
    rows: FxHashMap<u128, Row>,
    /// For each variable in `tracked`, its value in each row. With these a diagram is evaluated on
    /// 64 rows at once.
    columns: Vec<Bits>,
    tracked: Vec<usize>,
    pub(crate) sheets: Vec<Sheet>,
    /// The queries that were answered.
    pub(crate) queries: u64,
    has_declined: bool,
}

impl Log {
    pub(crate) fn len(&self) -> usize {
        self.points.len()
    }

    pub(crate) fn point(&self, row: Row) -> &Point {
        &self.points[row]
    }

    pub(crate) fn find(&self, point: &Point) -> Option<Row> {
        self.rows.get(&point.fingerprint()).copied()
    }

    /// The row of `point`, which is added if it is new.
    pub(crate) fn row(&mut self, point: &Point) -> Row {
        *self.rows.entry(point.fingerprint()).or_insert_with(|| {
            self.tracked.iter().for_each(|&var| self.columns[var].push(point.get(var)));
            for sheet in &mut self.sheets {
                sheet.tallies.push(Tally::default());
                sheet.believed.iter_mut().for_each(|rows| rows.push(false));
            }
            self.points.push(point.clone());
            self.points.len() - 1
        })
    }

    /// Adds the box's reply at `point`, which has an answer for each output.
    pub(crate) fn record(&mut self, point: &Point, reply: &[Answer]) {
        if self.sheets.is_empty() {
            self.sheets.resize_with(reply.len(), Sheet::default);
        }
        let row = self.row(point);
        self.sheets.iter_mut().zip(reply).for_each(|(sheet, &answer)| sheet.record(row, answer));
        self.queries += 1;
        self.has_declined |= reply.contains(&Answer::DontKnow);
    }

    /// Whether the box has always answered, and never contradicted itself.
    pub(crate) fn is_steady(&self) -> bool {
        !self.has_declined && !self.sheets.iter().any(Sheet::is_noisy)
    }

    /// Keeps a [column](Self::column) of `var` from now on. The log must not be empty.
    pub(crate) fn track(&mut self, var: usize) {
        self.columns.resize(self.columns.len().max(var + 1), Bits::default());
        if self.columns[var].is_empty() {
            self.columns[var] = self.points.iter().map(|point| point.get(var)).collect();
            self.tracked.push(var);
        }
    }

    /// The values of a [tracked](Self::track) variable, 64 rows to a word.
    pub(crate) fn column(&self, var: usize) -> &[u64] {
        self.columns[var].words()
    }
}
