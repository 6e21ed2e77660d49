//! What the learner of one output keeps, and how it gets an answer.

use boolcore::Point;
use boolcore::simplify::decompose;
use oracles::blackbox::Output;
use oracles::{Result, Rng, Status};
use rustc_hash::FxHashMap;

use super::drawing::{Leads, Recipes};
use super::hypothesis::Hypothesis;
use crate::asker::Asker;
use crate::log::{Log, Row, Sheet};
use crate::tuning::TUNING;

/// Who has the last word on a hypothesis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The learner's own tests. The box may be noisy.
    Alone,
    /// A teacher, whose answers are persistent.
    Taught,
}

/// What lasts from one turn to the next.
pub(crate) struct State {
    pub(crate) hypothesis: Hypothesis,
    pub(crate) lie_bound: usize,
    pub(super) mode: Mode,
    pub(super) output: usize,
    pub(super) rng: Rng,
    pub(super) leads: Leads,
    /// The ways to draw a test, for each scope.
    pub(super) recipes: [Recipes; 2],
    /// The size after the order was last improved, the largest such size, and all the work taken.
    pub(super) sifted_size: usize,
    pub(super) largest_size: usize,
    pub(super) sifting_work: u64,
    /// The tests that settle the known variables.
    pub(super) patience: f64,
    /// The most tests that have passed before one failed.
    pub(super) longest_wait: usize,
    /// The answers that contradicted the hypothesis.
    pub(super) surprises: u32,
    /// The repairs since the last query.
    pub(super) idle_repairs: u32,
    /// The counterexamples that had been set aside.
    relapses: u32,
    /// The queries at which the nodes were last made to show their evidence.
    pub(super) pruned_at: u64,
    /// How often each row has been overruled and then believed again.
    pub(super) appeals: FxHashMap<Row, usize>,
    /// How often each row has been repaired, since the diagram last reached a new size.
    pub(super) repairs: FxHashMap<Row, u32>,
    /// The rows of the log that were asked about for other outputs.
    pub(super) foreign_rows: usize,
    /// The length of the log after its last turn.
    pub(super) rows_seen: usize,
    /// It has passed its last tests.
    pub(super) is_settled: bool,
}

impl State {
    pub(crate) fn new(
        mode: Mode,
        output: usize,
        vars: usize,
        lie_bound: usize,
        examples: &[Point],
        rng: Rng,
    ) -> Self {
        Self {
            hypothesis: Hypothesis::new(vars),
            lie_bound,
            mode,
            output,
            rng,
            leads: Leads::around(examples),
            recipes: [(); 2].map(|()| Recipes::new(vars, !examples.is_empty())),
            sifted_size: 0,
            largest_size: 0,
            sifting_work: 0,
            patience: 0.0,
            longest_wait: 0,
            surprises: 0,
            idle_repairs: 0,
            relapses: 0,
            pruned_at: 0,
            appeals: FxHashMap::default(),
            repairs: FxHashMap::default(),
            foreign_rows: 0,
            rows_seen: 0,
            is_settled: false,
        }
    }

    /// Whether its repairs go round in a circle.
    pub(crate) fn is_stuck(&self) -> bool {
        self.idle_repairs > TUNING.max_idle_repairs || self.relapses > TUNING.max_relapses
    }

    /// Returns to `row` if it was set aside, because a teacher insists on it.
    pub(crate) fn take_up(&mut self, row: Row) {
        self.relapses += u32::from(self.is_set_aside(row));
        self.repairs.remove(&row);
    }

    /// Whether other repairs keep undoing that of `row`, so that it is left wrong for now.
    pub(super) fn is_set_aside(&self, row: Row) -> bool {
        self.repairs.get(&row).is_some_and(|&count| count >= TUNING.max_repairs_of_a_row)
    }

    /// The overruled rows at which the box contradicts the hypothesis.
    pub(super) fn lies(&self, log: &Log) -> impl Iterator<Item = Row> {
        let sheet = &log.sheets[self.output];
        sheet.overruled().filter(|&row| {
            sheet.tally(row).majority() == Some(!self.hypothesis.eval(log.point(row)))
        })
    }

    /// The result for people, as yet without a certificate.
    pub(crate) fn report(&self, log: &Log) -> Output {
        let Hypothesis { diagram, root, .. } = &self.hypothesis;
        let mut output = Output::new(decompose(diagram, *root), Status::Incomplete);
        output.lies = self.lies(log).map(|row| log.point(row).clone()).collect();
        output
    }
}

/// One output's state, with the box for the length of a turn.
pub(crate) struct Learner<'a, 'b> {
    pub(super) state: &'a mut State,
    pub(super) asker: &'a mut Asker<'b>,
}

impl<'a, 'b> Learner<'a, 'b> {
    pub(crate) fn new(state: &'a mut State, asker: &'a mut Asker<'b>) -> Self {
        Self { state, asker }
    }

    pub(super) fn hypothesis(&self) -> &Hypothesis {
        &self.state.hypothesis
    }

    pub(super) fn sheet(&self) -> &Sheet {
        &self.asker.log.sheets[self.state.output]
    }

    pub(super) fn sheet_mut(&mut self) -> &mut Sheet {
        &mut self.asker.log.sheets[self.state.output]
    }

    pub(super) fn set_overruled(&mut self, row: Row, is_overruled: bool) {
        self.sheet_mut().set_overruled(row, is_overruled);
    }

    /// Whether the answer at `row` may be built on. Under noise a lone one is too often wrong.
    pub(super) fn is_firm(&self, row: Row) -> bool {
        let tally = self.sheet().tally(row);
        !self.sheet().is_noisy() || tally.is_sure(2)
    }

    /// The value at `point`, unless the box does not know it or is not believed.
    pub(super) fn value(&mut self, point: &Point) -> Result<Option<bool>> {
        let lead = self.asker.lead(self.state.output, TUNING.answer_risk);
        let row = self.asker.vote(point, self.state.output, lead)?;
        Ok(self.sheet().tally(row).belief())
    }

    /// Whether the value at `point` is the opposite of `guess`. Under noise only a surprise is
    /// asked about again, until it is wrong with a chance of at most `risk`.
    pub(super) fn refutes(&mut self, point: &Point, guess: bool, risk: f64) -> Result<bool> {
        for lead in 1.. {
            let row = self.asker.vote(point, self.state.output, lead)?;
            if self.sheet().tally(row).belief() != Some(!guess) {
                return Ok(false);
            }
            if lead >= self.asker.lead(self.state.output, risk) {
                break;
            }
        }
        Ok(true)
    }
}
