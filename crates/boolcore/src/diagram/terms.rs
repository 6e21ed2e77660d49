//! Functions of k terms as a machine that reads a point a variable at a time.

use rustc_hash::FxHashMap;

use crate::{KTerm, Outer};

/// Reads N functions of k terms side by side, remembering no more than their values depend on.
pub struct TermReader<'a, const N: usize> {
    functions: [&'a KTerm; N],
    events: FxHashMap<usize, Event<N>>,
}

/// What a [`TermReader`] remembers of the variables so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermState<const N: usize> {
    /// The slots of the begun, unfinished terms that are already false.
    failed: u128,
    /// For each function, what g needs to know of the finished terms that hold.
    tallies: [i64; N],
}

/// What one variable does to the terms.
struct Event<const N: usize> {
    /// The slots of the terms that 0 and that 1 make false.
    fails: [u128; 2],
    /// The function, index and slot of each term that ends here.
    ends: Vec<(usize, usize, u128)>,
    /// For each function, the slots of the terms that go on.
    open: [u128; N],
}

impl<'a, const N: usize> TermReader<'a, N> {
    /// A reader of the variables in `order`, which must list all that are used. There is none if
    /// more than 128 terms would be unfinished at once.
    pub fn new(functions: [&'a KTerm; N], order: &[usize]) -> Option<Self> {
        Some(Self { functions, events: events(functions, order)? })
    }

    /// The state before the first variable.
    pub fn start(&self) -> TermState<N> {
        let tally = |kterm: &KTerm| {
            let always = (0..kterm.k()).filter(|&index| kterm.terms()[index].is_empty());
            always.fold(0, |tally, index| tally_with(kterm.outer(), tally, index))
        };
        TermState { failed: 0, tallies: self.functions.map(tally) }
    }

    /// The state after a variable has had `value`, for a variable that some term uses.
    pub fn step(&self, var: usize) -> Option<impl Fn(TermState<N>, bool) -> TermState<N>> {
        let (event, functions) = (self.events.get(&var)?, self.functions);
        Some(move |mut state: TermState<N>, value: bool| {
            state.failed |= event.fails[usize::from(value)];
            for &(function, index, slot) in &event.ends {
                if state.failed & slot == 0 {
                    let tally = &mut state.tallies[function];
                    *tally = tally_with(functions[function].outer(), *tally, index);
                }
                state.failed &= !slot;
            }
            // Once a term of an OR holds, the others make no difference.
            for (function, kterm) in functions.iter().enumerate() {
                if matches!(kterm.outer(), Outer::AnyOf | Outer::NoneOf)
                    && state.tallies[function] == 1
                {
                    state.failed |= event.open[function];
                }
            }
            state
        })
    }

    /// The value of each function, given the state after the last variable.
    pub fn values(&self, state: &TermState<N>) -> [bool; N] {
        std::array::from_fn(|at| value_of(self.functions[at].outer(), state.tallies[at]))
    }
}

fn tally_with(outer: &Outer, tally: i64, term: usize) -> i64 {
    match outer {
        Outer::AnyOf | Outer::NoneOf => 1,
        Outer::Odd | Outer::Even => tally ^ 1,
        Outer::Count(_) => tally + 1,
        Outer::Scorecard { points, .. } => tally + i64::from(points[term]),
        Outer::Table(_) => tally | 1 << term,
    }
}

fn value_of(outer: &Outer, tally: i64) -> bool {
    match outer {
        Outer::AnyOf | Outer::Odd => tally == 1,
        Outer::NoneOf | Outer::Even => tally == 0,
        Outer::Count(values) | Outer::Table(values) => values.get(tally as usize),
        Outer::Scorecard { threshold, .. } => tally >= i64::from(*threshold),
    }
}

/// The event of each variable in use. A term holds one of 128 slots from its first variable to
/// its last; there is no result if they run out.
fn events<const N: usize>(
    functions: [&KTerm; N],
    order: &[usize],
) -> Option<FxHashMap<usize, Event<N>>> {
    let (mut uses, mut unread) = (FxHashMap::<usize, Vec<_>>::default(), FxHashMap::default());
    for (function, kterm) in functions.iter().enumerate() {
        for (index, term) in kterm.terms().iter().enumerate() {
            unread.insert((function, index), term.len());
            term.iter().for_each(|y| uses.entry(y.var()).or_default().push((function, index, y)));
        }
    }
    let (mut slots, mut taken, mut open) = (FxHashMap::default(), 0u128, [0; N]);
    let mut events = FxHashMap::default();
    for (&var, uses) in order.iter().filter_map(|var| uses.get_key_value(var)) {
        let (mut fails, mut ends) = ([0; 2], Vec::new());
        for &(function, index, literal) in uses {
            let vacant = 1u128.checked_shl(taken.trailing_ones());
            let slot = (*slots.entry((function, index)).or_insert(vacant))?;
            taken |= slot;
            open[function] |= slot;
            fails[usize::from(!literal.value())] |= slot;
            let unread = unread.get_mut(&(function, index))?;
            *unread -= 1;
            if *unread == 0 {
                open[function] &= !slot;
                ends.push((function, index, slot));
            }
        }
        taken = open.iter().fold(0, |taken, slots| taken | slots);
        events.insert(var, Event { fails, ends, open });
    }
    Some(events)
}
