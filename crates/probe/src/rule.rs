//! The language of causes: literals, clauses that count them, and rules.

/// A configuration inside the crate: for each option, the number of its value. Off is 0.
pub(crate) type Assignment = Vec<u8>;

/// A set of one option's values, one bit for each.
pub(crate) type Values = u64;

/// "This option has one of these values."
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal {
    pub(crate) option: usize,
    pub(crate) values: Values,
    /// Its place in the vocabulary, under which the evidence keeps its column.
    pub(crate) id: usize,
}

impl Literal {
    pub(crate) fn holds(&self, assignment: &[u8]) -> bool {
        self.values >> assignment[self.option] & 1 == 1
    }
}

/// A conjunction of literals.
pub(crate) type Cube = Vec<Literal>;

pub(crate) fn cube_holds(cube: &[Literal], assignment: &[u8]) -> bool {
    cube.iter().all(|literal| literal.holds(assignment))
}

/// "At least `need` of these literals hold." Most clauses have one literal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Clause {
    pub(crate) literals: Vec<Literal>,
    pub(crate) need: usize,
}

impl Clause {
    /// The most literals that a clause may need.
    pub(crate) const MAX_NEED: usize = 7;

    pub(crate) fn single(literal: Literal) -> Self {
        Self { literals: vec![literal], need: 1 }
    }

    pub(crate) fn holds(&self, assignment: &[u8]) -> bool {
        self.literals.iter().filter(|literal| literal.holds(assignment)).count() >= self.need
    }

    /// Of 64 configurations, those in which it holds, given those in which each literal does.
    pub(crate) fn holds_in(&self, mut column: impl FnMut(&Literal) -> u64) -> u64 {
        if self.need == 1 {
            return self.literals.iter().fold(0, |any, literal| any | column(literal));
        }
        let mut at_least = [0; Self::MAX_NEED + 1];
        at_least[0] = !0;
        for column in self.literals.iter().map(column) {
            for count in (1..=self.need).rev() {
                at_least[count] |= at_least[count - 1] & column;
            }
        }
        at_least[self.need]
    }
}

/// One cause: where all the clauses hold, a failure of this kind may show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rule {
    pub(crate) kind: usize,
    pub(crate) clauses: Vec<Clause>,
}

impl Rule {
    pub(crate) fn holds(&self, assignment: &[u8]) -> bool {
        self.clauses.iter().all(|clause| clause.holds(assignment))
    }

    pub(crate) fn literals(&self) -> impl Iterator<Item = &Literal> + Clone {
        self.clauses.iter().flat_map(|clause| &clause.literals)
    }

    /// Puts it in the order of the options, so that equal rules compare equal.
    pub(crate) fn sort(&mut self) {
        self.clauses.iter_mut().for_each(|clause| clause.literals.sort_unstable());
        self.clauses.sort_unstable();
    }
}
