//! The rows grouped by the cells of some terms, for scoring one more term.

use std::borrow::Cow;

use boolcore::{Bits, Literal, Term};

use super::OuterFamily;
use super::climber::{CALL_WORK, Climber, Part};
use super::code::Tally;
use super::kernels::{Gains, Scan, ScanCell, Selection, Tiles};
use super::stage::TILE_WORK;
use crate::threads;

/// The work of counting one strip of one block.
const COUNT_WORK: usize = 14;

/// The work of the entropies of one strip of one cell.
const ENTROPY_WORK: usize = 350;

/// The work of one block in narrowing a selection.
const NARROW_WORK: usize = 12;

/// The cells of the other terms, less the rows on which a new term would change nothing.
pub(super) struct View<'a> {
    pub(super) climber: &'a Climber<'a>,
    /// The most literals that the new term may have.
    pub(super) room: usize,
    tiles: Cow<'a, Tiles>,
    /// The cells with both labels, for a table. Otherwise every cell that a row may reach.
    cells: Vec<ScanCell>,
    all: Selection,
}

impl<'a> View<'a> {
    /// The view beside `others`, laid out for about `scans` scans.
    pub(super) fn new(climber: &'a Climber<'a>, others: &[Part], scans: usize) -> Self {
        let (stage, family) = (climber.stage, climber.family);
        let (mut cells, mut all) = (Vec::<ScanCell>::new(), Selection::default());
        let mut push = |cell: usize, tally: Tally, (positives, negatives): (&[u64], &[u64])| {
            cells.push(ScanCell {
                rows: [tally.positives, tally.negatives],
                source: family.source(cell),
            });
            all.push(0, positives);
            all.push(positives.len(), negatives);
        };
        let (no_rows, mut next) = ((&[][..], &[][..]), 0);
        climber.each_cell(others, &mut |cell, rows| {
            let tally = stage.tally(rows);
            if family != OuterFamily::Table {
                (next..cell).for_each(|skipped| push(skipped, Tally::default(), no_rows));
                let is_final = family.lean() != 0.0 && cell == 1;
                push(cell, tally, if is_final { no_rows } else { stage.by_label(rows) });
            } else if tally.errors() > 0 {
                push(cell, tally, stage.by_label(rows));
            }
            next = cell + 1;
        });
        if family != OuterFamily::Table && next < family.cells(others.len() + 1) {
            push(next, Tally::default(), no_rows);
        }
        climber.spend(cells.len() * (CALL_WORK + NARROW_WORK * stage.words()));
        let room = climber.room(others);
        let mut view = Self { climber, room, tiles: Cow::Borrowed(&stage.tiles), cells, all };
        view.regroup(scans);
        view
    }

    /// Packs the rows of each cell and label into blocks of their own, if the scans repay it.
    fn regroup(&mut self, scans: usize) {
        let runs = 0..2 * self.cells.len();
        let packed: usize = runs.clone().map(|run| self.all.count(run).div_ceil(64)).sum();
        let work = packed * (self.climber.stage.vars().div_ceil(64) + 1) * TILE_WORK;
        if scans * (self.all.blocks() - packed) * (self.strips() * COUNT_WORK + NARROW_WORK) <= work
        {
            return;
        }
        let rows = threads::map(runs.len(), packed * TILE_WORK, |run| {
            let mut rows = Vec::with_capacity(self.all.count(run));
            self.all.rows(run).for_each(|row| rows.push(row as u32));
            rows
        });
        let (mut all, mut blocks) = (Selection::default(), Vec::new());
        for rows in &rows {
            all.push(blocks.len(), Bits::ones(rows.len()).words());
            blocks.extend(rows.chunks(64));
        }
        (self.tiles, self.all) = (Cow::Owned(self.climber.stage.regrouped(&blocks)), all);
        self.climber.spend(work);
    }

    pub(super) fn strips(&self) -> usize {
        self.climber.stage.bonuses.len()
    }

    /// The rows on which `term` holds.
    pub(super) fn select(&self, term: &Term) -> Selection {
        let mut rows = Cow::Borrowed(&self.all);
        term.iter().for_each(|literal| rows = Cow::Owned(self.narrow(&rows, literal)));
        rows.into_owned()
    }

    /// Those of `rows` on which `literal` holds.
    pub(super) fn narrow(&self, rows: &Selection, literal: Literal) -> Selection {
        self.climber.spend(NARROW_WORK * (rows.blocks() + 4 * self.cells.len()) + 2 * CALL_WORK);
        rows.narrowed(&self.tiles, literal)
    }

    /// For each literal of `term`, the rows on which all of its other literals hold.
    pub(super) fn relaxations(&self, term: &Term) -> Vec<Selection> {
        self.relax(&self.all, term.literals())
    }

    fn relax(&self, rows: &Selection, literals: &[Literal]) -> Vec<Selection> {
        let (low, high) = literals.split_at(literals.len() / 2);
        if low.is_empty() {
            return vec![rows.clone(); high.len()];
        }
        let halves = threads::map(2, 4 * NARROW_WORK * rows.blocks(), |half| {
            let (open, fixed) = [(low, high), (high, low)][half];
            let first = self.narrow(rows, fixed[0]);
            let rows = fixed[1..].iter().fold(first, |rows, &literal| self.narrow(&rows, literal));
            self.relax(&rows, open)
        });
        halves.into_iter().flatten().collect()
    }

    /// The description length with `term`, which holds on `rows`, up to a constant.
    pub(super) fn bits(&self, term: &Term, rows: &Selection) -> f64 {
        let (stage, family) = (self.climber.stage, self.climber.family);
        self.climber.spend(CALL_WORK * (1 + self.cells.len()));
        let held =
            |cell| Tally { positives: rows.count(2 * cell), negatives: rows.count(2 * cell + 1) };
        let cells = self.cells.iter().enumerate().map(|(index, cell)| {
            let staying = Tally { positives: cell.rows[0], negatives: cell.rows[1] } - held(index);
            (staying, cell.source.map(held).unwrap_or_default(), held(index))
        });
        let labels: f64 = if family == OuterFamily::Table {
            cells.map(|(staying, _, going)| staying.bits() + going.bits()).sum()
        } else {
            let tallies = Vec::from_iter(cells.map(|(staying, coming, _)| staying + coming));
            tallies.iter().map(|tally| tally.bits()).sum::<f64>() + family.penalty(&tallies)
        };
        stage.term_bits(term) + labels
    }

    /// The work of scanning `rows`.
    pub(super) fn scan_work(&self, rows: &Selection) -> usize {
        let is_held = |&cell: &usize| rows.count(2 * cell) + rows.count(2 * cell + 1) > 0;
        let free = (0..self.cells.len()).filter(is_held).count();
        let tied = if self.climber.family == OuterFamily::Table { 0 } else { self.cells.len() / 2 };
        let strip = COUNT_WORK * rows.blocks() + ENTROPY_WORK * (free + tied + 1);
        self.strips() * strip + 4 * CALL_WORK
    }

    /// The gain of each literal as the next of a term that holds on `rows`.
    pub(super) fn scan(&self, rows: &Selection) -> Vec<Gains> {
        self.climber.spend(self.scan_work(rows));
        let (lean, bonuses) = (self.climber.family.lean(), &self.climber.stage.bonuses);
        Scan { tiles: &self.tiles, cells: &self.cells, inside: rows, lean, bonuses }.gains()
    }
}
