//! Draws tests. A test takes one edge of the diagram, and then tells the node to which the edge
//! leads from a rival. The rest of the point is a background of mixed density.

use std::collections::VecDeque;

use boolcore::diagram::{Edge, Node};
use boolcore::{Bits, Point};
use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::bandit::Bandit;
use super::hypothesis::Hypothesis;
use super::replay::Traffic;
use crate::log::Log;
use crate::tuning::TUNING;

/// Which points are in question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Those with the unknown variables at 0.
    Inner,
    /// All.
    Outer,
}

/// Where errors are likely.
#[derive(Default)]
pub(super) struct Leads {
    /// The points that the user gave.
    examples: Vec<Point>,
    /// The last errors, the newest first.
    errors: VecDeque<Point>,
    /// The variables that repairs have touched, the newest last, and how many the last one did.
    touched: Vec<usize>,
    last_touched: usize,
}

impl Leads {
    pub(super) fn around(examples: &[Point]) -> Self {
        Self { examples: examples.to_vec(), ..Self::default() }
    }

    pub(super) fn note_repair(&mut self, error: &Point, vars: &[usize]) {
        self.errors.truncate(TUNING.errors_kept - 1);
        self.errors.push_front(error.clone());
        self.touched.retain(|var| !vars.contains(var));
        self.touched.extend(vars);
        self.last_touched = vars.len();
    }
}

/// The point around which the background is scattered.
#[derive(Clone, Copy, PartialEq)]
enum Centre {
    Zeros,
    Ones,
    LastError,
    RecentError,
    Example,
}

/// The node that the edge leaves.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    /// The background is the whole test.
    Nowhere,
    Any,
    /// One whose variable the last repair touched.
    Last,
    /// The more lately its variable was touched, the likelier.
    Recent,
    /// The deeper, the likelier.
    Deep,
}

#[derive(Clone, Copy, PartialEq)]
enum Rival {
    /// The node to which the other edge leads.
    Sibling,
    /// A node that seldom differs from it.
    Lookalike,
    /// A node that few answers along this edge rule out.
    Unrefuted,
}

/// How one test was made.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    centre: Centre,
    /// Each variable leaves the centre with a chance of 2^-`halvings`.
    halvings: u32,
    site: Site,
    rival: Rival,
    /// See [`Hypothesis::steer`].
    inertia: u32,
}

/// A [`Bandit`] for each part of a [`Recipe`].
pub(super) struct Recipes {
    centres: Bandit<Centre>,
    halvings: Bandit<u32>,
    sites: Bandit<Site>,
    rivals: Bandit<Rival>,
    inertias: Bandit<u32>,
}

impl Recipes {
    pub(super) fn new(vars: usize, has_examples: bool) -> Self {
        use {Centre::*, Rival::*, Site::*};
        let sparsest = vars.max(4).ilog2();
        let sparse = (2..=sparsest)
            .map(|halvings| (halvings, TUNING.sparse_weight / f64::from(sparsest - 1)));
        let centres = [Zeros, Ones, LastError, RecentError].into_iter();
        Self {
            centres: Bandit::even(centres.chain(has_examples.then_some(Example))),
            halvings: Bandit::new(sparse.chain([(1, 1.0)])),
            sites: Bandit::new(
                [Nowhere, Any, Last, Recent, Deep].into_iter().zip(TUNING.site_weights),
            ),
            rivals: Bandit::even([Sibling, Lookalike, Unrefuted]),
            inertias: Bandit::even(TUNING.inertias),
        }
    }

    fn choose(&self, rng: &mut Rng) -> Recipe {
        Recipe {
            centre: self.centres.choose(rng),
            halvings: self.halvings.choose(rng),
            site: self.sites.choose(rng),
            rival: self.rivals.choose(rng),
            inertia: self.inertias.choose(rng),
        }
    }

    pub(super) fn record(&mut self, recipe: Recipe, is_error: bool) {
        self.centres.record(recipe.centre, is_error);
        self.halvings.record(recipe.halvings, is_error);
        self.sites.record(recipe.site, is_error);
        self.rivals.record(recipe.rival, is_error);
        self.inertias.record(recipe.inertia, is_error);
    }
}

/// `len` bits, each of which is 1 with a chance of 2^-`halvings`.
pub(super) fn sparse_bits(len: usize, halvings: u32, rng: &mut Rng) -> Bits {
    let mut bits = Bits::random(len, rng);
    (1..halvings).for_each(|_| bits &= &Bits::random(len, rng));
    bits
}

/// A number below `count`, or 0, with a chance that falls as its inverse.
fn small_number(count: usize, rng: &mut Rng) -> usize {
    (count as f64 + 1.0).powf(rng.random()) as usize - 1
}

/// What is worked out once for a series of tests of one hypothesis.
pub(super) struct TestDrawer {
    /// The nodes from the deepest up, and where those of each level end among them.
    nodes: Vec<Node>,
    ends: Vec<usize>,
    traffic: Traffic,
    scope: Scope,
}

impl TestDrawer {
    pub(super) fn new(hypothesis: &Hypothesis, traffic: Traffic, scope: Scope) -> Self {
        let diagram = &hypothesis.diagram;
        let nodes = Vec::from_iter(diagram.nodes());
        let end = |level| nodes.partition_point(|&node| diagram.level(node) >= level);
        let ends = (0..=diagram.order().len()).map(end).collect();
        Self { nodes, ends, traffic, scope }
    }

    pub(super) fn draw(
        &self,
        hypothesis: &Hypothesis,
        leads: &Leads,
        recipes: &Recipes,
        log: &Log,
        rng: &mut Rng,
    ) -> (Point, Recipe) {
        let (recipe, vars, diagram) = (recipes.choose(rng), hypothesis.vars(), &hypothesis.diagram);
        let centre = match recipe.centre {
            Centre::Zeros => None,
            Centre::Ones => Some(Point::ones(vars)),
            Centre::LastError => leads.errors.front().cloned(),
            Centre::RecentError => {
                leads.errors.get(rng.random_range(0..leads.errors.len().max(1))).cloned()
            }
            Centre::Example => leads.examples.choose(rng).cloned(),
        };
        let mut point = centre.unwrap_or_else(|| Point::zeros(vars));
        point ^= &sparse_bits(vars, recipe.halvings, rng);
        if let Some(from) = self.site(recipe.site, hypothesis, leads, rng) {
            let edge = Edge { from, value: rng.random() };
            point.set(diagram.var(from), edge.value);
            let rival = self.rival(recipe.rival, edge, hypothesis, log, rng);
            diagram.separate([diagram.child(from, edge.value), rival], &mut point);
            hypothesis.steer(from, &mut point, rng, recipe.inertia);
        }
        if rng.random_bool(TUNING.stray_tests)
            && let Some(&var) = diagram.order().choose(rng)
        {
            point.flip(var);
        }
        (if self.scope == Scope::Inner { hypothesis.inner(&point) } else { point }, recipe)
    }

    fn site(
        &self,
        site: Site,
        hypothesis: &Hypothesis,
        leads: &Leads,
        rng: &mut Rng,
    ) -> Option<Node> {
        let age = match site {
            Site::Nowhere => return None,
            Site::Any => return self.nodes.choose(rng).copied(),
            Site::Deep => return self.nodes.get(small_number(self.nodes.len(), rng)).copied(),
            Site::Last => rng.random_range(0..leads.last_touched.max(1)),
            Site::Recent => small_number(leads.touched.len(), rng),
        };
        let level = hypothesis.diagram.level_of(*leads.touched.iter().nth_back(age)?)?;
        self.nodes[self.ends[level + 1]..self.ends[level]].choose(rng).copied()
    }

    fn rival(
        &self,
        rival: Rival,
        edge: Edge,
        hypothesis: &Hypothesis,
        log: &Log,
        rng: &mut Rng,
    ) -> Node {
        let diagram = &hypothesis.diagram;
        let to = diagram.child(edge.from, edge.value);
        let rows = match rival {
            Rival::Sibling => return diagram.child(edge.from, !edge.value),
            Rival::Lookalike => Vec::from_iter(self.traffic.all().take(TUNING.lookalike_words)),
            Rival::Unrefuted => {
                Vec::from_iter(self.traffic.along(edge, diagram, log).take(TUNING.unrefuted_words))
            }
        };
        let below = self.nodes[..self.ends[diagram.level(edge.from) + 1]].iter().rev();
        let others = below.copied().take(TUNING.rivals).chain([Node::FALSE]);
        let others =
            others.filter(|other| other.index() != to.index()).flat_map(|other| [other, !other]);
        // The random factor lets the runners-up have their turn.
        let score = |&other: &Node| {
            let told: u32 =
                rows.iter().map(|&word| self.traffic.telling(word, [to, other]).count_ones()).sum();
            (told + 1) * rng.random_range(256..768)
        };
        others.min_by_key(score).unwrap_or(!to)
    }
}
