//! Looks for an order with fewer nodes. That asks no query, and each node saved saves many.

use boolcore::diagram::{Diagram, Node};
use oracles::{Control, Rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::tuning::TUNING;

/// Sifts, and then shakes the order until that stops helping. It begins nothing new after visiting
/// `max_work` nodes, and returns how many it visited.
pub(super) fn improve_order(
    diagram: &mut Diagram,
    root: &mut Node,
    max_work: u64,
    rng: &mut Rng,
    control: &Control,
) -> u64 {
    let vars = diagram.order().to_vec();
    // With a node for each variable there is nothing to gain.
    let is_least = |diagram: &Diagram| diagram.size() == vars.len();
    if is_least(diagram) {
        return 0;
    }
    let mut work = diagram.sift(std::slice::from_mut(root), &vars, 1..=TUNING.widest_run, max_work);
    let mut failures = 0;
    while failures < TUNING.failed_shakes
        && work < max_work
        && !is_least(diagram)
        && !control.should_stop()
    {
        let (mut shaken, mut roots) = (diagram.clone(), [*root]);
        work += shake(&mut shaken, &mut roots, max_work - work, rng);
        failures += 1;
        if shaken.size() < diagram.size() {
            (*diagram, *root, failures) = (shaken, roots[0], 0);
        }
    }
    work
}

/// Reverses or rotates a stretch of the order, which sifting cannot do, and sifts its variables
/// while they look like leading somewhere.
fn shake(diagram: &mut Diagram, roots: &mut [Node], max_work: u64, rng: &mut Rng) -> u64 {
    let (mut order, size) = (diagram.order().to_vec(), diagram.size());
    let mut ends = [(); 2].map(|()| rng.random_range(0..=order.len()));
    ends.sort_unstable();
    let [start, end] = if rng.random_bool(TUNING.whole_shakes) { [0, order.len()] } else { ends };
    let stretch = &mut order[start..end];
    match rng.random() {
        true => stretch.reverse(),
        false => stretch.rotate_left(rng.random_range(0..=stretch.len())),
    }
    let mut moved = stretch.to_vec();
    let mut work = diagram.reorder(roots, &order, 3 * size + 64);
    loop {
        let before = diagram.size();
        moved.shuffle(rng);
        // Copying the diagram in and out takes time too.
        work += 8 * before as u64
            + diagram.sift(roots, &moved, 1..=TUNING.widest_run - 1, max_work.saturating_sub(work));
        if diagram.size() >= before || diagram.size() > size + size / 2 {
            return work;
        }
    }
}
