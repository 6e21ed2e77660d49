//! The search for any function of k terms, on the bits that binned features make.

use std::borrow::Cow;

use boolcore::{Bits, Columns, KTerm, Literal, Outer, Term, kernels, simplify};
use kterm_learner::binned::{BinSet, Condition, Conjunction, Examples, Limits, Scale, entropy};
use kterm_learner::sakai::Learn;
use kterm_learner::search::{self, Found, Sample};
use oracles::{Control, PacProblem, Status};

use super::rule::{Crisp, Judged, Shape};
use crate::error::Result;
use crate::settings::{Settings, Tuning};

/// Examples of two classes, with a column of bits for each atom of each feature.
pub(super) struct Logic<'a> {
    pub(super) examples: &'a Examples,
    pub(super) columns: Columns,
    atoms: Vec<Condition>,
    /// For each column, the bits that name it within its feature.
    choice_bits: Vec<f64>,
    pub(super) limits: Limits,
    seed: u64,
    tuning: &'a Tuning,
    control: &'a Control,
}

impl<'a> Logic<'a> {
    pub(super) fn new(
        examples: &'a Examples,
        settings: &'a Settings,
        control: &'a Control,
    ) -> Self {
        let features = examples.features();
        let atoms_of = |feature: usize| {
            features[feature]
                .atoms()
                .into_iter()
                .map(move |bins| Condition { feature, bins: BinSet::range(bins) })
        };
        let atoms = Vec::from_iter((0..features.len()).flat_map(atoms_of));
        let columns = atoms.iter().map(|atom| features[atom.feature].cover(atom.bins)).collect();
        let choice_bits = atoms
            .iter()
            .map(|atom| features[atom.feature].choice_nats() / std::f64::consts::LN_2)
            .collect();
        Self {
            examples,
            columns: Columns::new(columns, examples.rows()),
            atoms,
            choice_bits,
            limits: settings.limits(),
            seed: settings.seed,
            tuning: &settings.tuning,
            control,
        }
    }

    pub(super) fn labels(&self) -> &Bits {
        self.examples.class_rows(1)
    }

    /// Searches with this much work for each cell of the table.
    pub(super) fn search(&self, work: f64, limits: Limits) -> Found {
        self.search_in(&self.columns, self.labels(), work, limits)
    }

    pub(super) fn search_in(
        &self,
        columns: &Columns,
        labels: &Bits,
        work: f64,
        limits: Limits,
    ) -> Found {
        let (features, mut sample) = (self.examples.features().len(), Sample::new(columns, labels));
        if features < columns.vars() {
            sample = sample.with_fields(features, &self.choice_bits);
        }
        let cells =
            (columns.rows() * features.min(self.tuning.paid_features)).max(self.tuning.least_cells);
        let defaults = search::Options::default();
        let options = search::Options {
            // A limit above the default is a wish for more terms; no limit is not.
            max_terms: if limits.terms == usize::MAX { defaults.max_terms } else { limits.terms },
            max_literals: limits.literals,
            budget: defaults.budget.min((work * cells as f64) as u64),
            seed: self.seed,
            tuning: self.tuning.logic.clone(),
            ..defaults
        };
        search::fit_with(&sample, &options, self.control)
    }

    /// What a search found in its plainest form, and as causes if those are no longer.
    pub(super) fn rules(&self, found: &Found) -> Vec<Crisp> {
        let counted = (found.errors == 0)
            .then(|| simplify::symmetric_form(&found.formula, &self.columns, self.labels()))
            .flatten();
        let formula = simplify::plainest(
            counted.filter(|formula| self.allows(formula)).unwrap_or_else(|| found.formula.clone()),
        );
        let as_causes = || {
            let dnf = simplify::to_dnf(
                &formula.to_formula(),
                formula.literal_count(),
                formula.literal_count() + 1,
            )?;
            KTerm::new(dnf.terms, Outer::AnyOf).ok()
        };
        let causes = (*formula.outer() == Outer::NoneOf).then(as_causes).flatten();
        [formula].iter().chain(&causes).map(|formula| self.rule(formula)).collect()
    }

    pub(super) fn allows(&self, formula: &KTerm) -> bool {
        self.limits.allow(formula.k(), formula.literal_count())
    }

    /// A formula over the columns as a rule over bins.
    pub(super) fn rule(&self, formula: &KTerm) -> Crisp {
        let features = self.examples.features();
        let condition = |literal: Literal| match self.atoms[literal.var()] {
            atom if literal.value() => atom,
            Condition { feature, bins } => {
                Condition { feature, bins: features[feature].all() - bins }
            }
        };
        let conjunction = |term: &Term| Conjunction::from_iter(term.iter().map(condition));
        Crisp {
            terms: formula.terms().iter().map(conjunction).collect(),
            shape: Shape::Logic(formula.outer().clone()),
        }
    }

    /// Whether the mistakes of a rule are many, and yet no column tells them from the other rows.
    pub(super) fn errs_by_noise(&self, judged: &Judged) -> bool {
        if judged.rule.terms.is_empty()
            || judged.mistakes.count_ones() < self.tuning.errors_to_judge
        {
            return false;
        }
        let mut predicted = self.labels().clone();
        predicted ^= &judged.mistakes;
        let sides = [!predicted.clone(), predicted].map(|rows| {
            let mut wrong = rows.clone();
            wrong &= &judged.mistakes;
            ([rows.count_ones(), wrong.count_ones()], [rows, wrong])
        });
        let nats = |[rows, wrong]: [usize; 2]| entropy(&[(rows - wrong) as f64, wrong as f64]);
        let needed = (self.columns.vars() as f64).ln() + self.tuning.luck_nats;
        self.columns.iter().all(|column| {
            let saved = sides.iter().map(|(all, rows)| {
                let inside =
                    rows.each_ref().map(|rows| kernels::count_and(rows.words(), column.words()));
                nats(*all) - nats(inside) - nats([all[0] - inside[0], all[1] - inside[1]])
            });
            saved.sum::<f64>() <= needed
        })
    }

    /// Runs the paper's LEARN.
    pub(super) fn sakai(&self, k: usize, epsilon: f64, delta: f64) -> Result<(Crisp, Status)> {
        let problem = PacProblem::new(self.columns.vars().max(1), k, epsilon, delta)?;
        if self.columns.vars() == 0 {
            return Ok((Crisp::constant(self.examples), Status::Fitted));
        }
        let outcome =
            Learn::default().fit_with(&problem, &self.columns, self.labels(), self.control)?;
        Ok((self.rule(&outcome.formula), outcome.status))
    }

    /// The columns and labels with each row repeated, so that there are at least `rows`.
    pub(super) fn repeated(&self, rows: usize) -> (Cow<'_, Columns>, Bits) {
        let have = self.examples.rows();
        let places = Vec::from_iter((0..have * rows.div_ceil(have)).map(|row| row % have));
        let columns = || {
            Columns::new(
                self.columns.iter().map(|column| column.gather(&places)).collect(),
                places.len(),
            )
        };
        (
            if have >= rows { Cow::Borrowed(&self.columns) } else { Cow::Owned(columns()) },
            self.labels().gather(&places),
        )
    }
}

/// Whether some feature is a measurement, with many values in order.
pub(super) fn is_measured(examples: &Examples) -> bool {
    examples.features().iter().any(|feature| feature.scale == Scale::Continuous && feature.last > 5)
}
