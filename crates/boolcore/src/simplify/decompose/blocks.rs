//! Finds the sets of variables that act on a function only through one function of their own.
//!
//! Write the function as a polynomial P of degree at most 1 in each variable. A set S is such a
//! block exactly when P = A + B·G, with G over S and the others over the rest. That is so exactly
//! when, for each z outside S, P_xz / P_x is the same for all x in S, where a subscript is a
//! derivative. The polynomials are compared at one point modulo a prime, so two that differ are
//! taken for equal with a chance of about 2^-50.

use xxhash_rust::xxh3::xxh3_64;

use crate::diagram::{Diagram, Node};

const PRIME: u64 = (1 << 61) - 1;

fn add(a: u64, b: u64) -> u64 {
    (a + b) % PRIME
}

fn subtract(a: u64, b: u64) -> u64 {
    add(a, PRIME - b)
}

fn multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    add((product >> 61) as u64, product as u64 & PRIME)
}

/// By Fermat's little theorem.
fn inverse(a: u64) -> u64 {
    (0..61).rfold(1, |power, bit| {
        multiply(multiply(power, power), if (PRIME - 2) >> bit & 1 == 1 { a } else { 1 })
    })
}

/// Row z has P_xz / P_x for each x. Variables go by their places in a list.
pub(super) struct Interactions(Vec<Vec<u64>>);

impl Interactions {
    /// Those of the one function of a compact diagram, whose variables are `vars`.
    pub(super) fn new(diagram: &Diagram, root: Node, vars: &[usize]) -> Self {
        let levels = Vec::from_iter(vars.iter().filter_map(|&var| diagram.level_of(var)));
        let mut point =
            Vec::from_iter((0..vars.len()).map(|at| xxh3_64(&at.to_le_bytes()) % PRIME));
        let slopes = gradient(diagram, root, &point);
        let inverses = Vec::from_iter(slopes.iter().copied().map(inverse));
        let row = |&z: &usize| {
            point[z] = add(point[z], 1);
            let moved = gradient(diagram, root, &point);
            point[z] = subtract(point[z], 1);
            levels.iter().map(|&x| multiply(subtract(moved[x], slopes[x]), inverses[x])).collect()
        };
        Self(levels.iter().map(row).collect())
    }

    /// A block of two or more members of `block`, but not of all. Both are in ascending order.
    pub(super) fn block_within(&self, block: &[usize]) -> Option<Vec<usize>> {
        // Such a block leaves some member out. Splitting the others until nothing outside a part
        // tells its members apart never splits a block.
        block.iter().rev().find_map(|&outsider| {
            let mut parts = vec![Vec::from_iter(block.iter().copied().filter(|&x| x != outsider))];
            while let Some(mut part) = parts.pop() {
                let outside = block.iter().filter(|z| part.binary_search(z).is_err());
                let mut rows = outside.map(|&z| &self.0[z]);
                match rows.find(|row| part.iter().any(|&x| row[x] != row[part[0]])) {
                    None => return (part.len() > 1).then_some(part),
                    Some(row) => {
                        part.sort_by_key(|&x| row[x]);
                        let pieces = part.chunk_by(|&x, &y| row[x] == row[y]);
                        parts.extend(pieces.filter(|piece| piece.len() > 1).map(Vec::from));
                        // The first members come first, and so do their definitions.
                        parts.sort_unstable_by(|a, b| b.cmp(a));
                    }
                }
            }
            None
        })
    }
}

/// The derivative by the variable of each level, at a point that has a value for each level.
fn gradient(diagram: &Diagram, root: Node, point: &[u64]) -> Vec<u64> {
    let (mut values, mut rises) = (vec![0], vec![0]);
    for node in diagram.nodes() {
        let [low, high] = [false, true].map(|value| match diagram.child(node, value) {
            child if child.is_negated() => subtract(1, values[child.index()]),
            child => values[child.index()],
        });
        rises.push(subtract(high, low));
        values.push(add(low, multiply(point[diagram.level(node)], rises[node.index()])));
    }
    // The derivative by each node's value. Its sign at the root cancels in the interactions.
    let (mut weights, mut slopes) = (vec![0; values.len()], vec![0; point.len()]);
    weights[root.index()] = 1;
    for node in diagram.nodes().rev() {
        let (level, weight) = (diagram.level(node), weights[node.index()]);
        slopes[level] = add(slopes[level], multiply(weight, rises[node.index()]));
        let high = multiply(weight, point[level]);
        for (value, share) in [(false, subtract(weight, high)), (true, high)] {
            let child = diagram.child(node, value);
            let join = if child.is_negated() { subtract } else { add };
            weights[child.index()] = join(weights[child.index()], share);
        }
    }
    slopes
}
