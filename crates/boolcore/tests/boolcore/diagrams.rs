//! Decision diagrams against truth tables, and their decomposition against planted trees.

use boolcore::diagram::{Diagram, Edge, Node};
use boolcore::{Bits, Circuit, Formula, KTerm, Literal, Outer, Point, Term, simplify};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;

use crate::support::{formula, truth_table};

const VARS: usize = 7;

fn shuffled(vars: usize, rng: &mut Rng) -> Vec<usize> {
    let mut order = Vec::from_iter(0..vars);
    order.shuffle(rng);
    order
}

fn built(formula: &Formula, order: Vec<usize>) -> (Diagram, Node) {
    let mut diagram = Diagram::new(order);
    let roots = diagram.add_circuit(&Circuit::of_formulas([formula]), 1 << 20).unwrap();
    (diagram, roots[0])
}

fn table(diagram: &Diagram, node: Node) -> Bits {
    Point::all(VARS).map(|point| diagram.eval(node, &point)).collect()
}

#[test]
fn every_operation_keeps_the_function_and_one_node_for_each() {
    let rng = &mut Rng::seed_from_u64(1);
    for _ in 0..1500 {
        let formulas = [(); 2].map(|()| formula(VARS, 3, rng));
        let tables = formulas.each_ref().map(|f| truth_table(f, VARS));
        let mut diagram = Diagram::new(shuffled(VARS, rng));
        let mut roots = diagram.add_circuit(&Circuit::of_formulas(&formulas), 10_000).unwrap();
        let size = diagram.size();
        diagram.sift(&mut roots, &shuffled(VARS, rng), 1..=3, u64::MAX);
        assert!(diagram.size() <= size);
        assert_eq!([0, 1].map(|at| table(&diagram, roots[at])), tables);
        let (mut order, max_nodes) = (shuffled(VARS, rng), [4, 1000][rng.random_range(0..2)]);
        diagram.reorder(&mut roots, &order, max_nodes);
        order.retain(|&var| diagram.level_of(var).is_some());
        assert!(max_nodes == 4 || diagram.order() == order);
        assert_eq!([0, 1].map(|at| table(&diagram, roots[at])), tables);
        let mut all =
            Vec::from_iter(diagram.nodes().flat_map(|n| [n, !n]).map(|n| table(&diagram, n)));
        all.sort_unstable();
        all.dedup();
        assert_eq!(all.len(), 2 * diagram.size());

        let (root, ones) = (roots[0], tables[0].count_ones() as f64);
        assert_eq!(diagram.shares()[root.index()][usize::from(!root.is_negated())], ones / 128.0);
        assert_eq!(truth_table(&diagram.to_formula(root), VARS), tables[0]);
        assert_eq!(truth_table(&simplify::decompose(&diagram, root), VARS), tables[0]);
        let dnf = diagram.to_dnf(root, 10_000).unwrap();
        assert_eq!(truth_table(&dnf.to_formula(), VARS), tables[0]);
        assert_eq!(simplify::irredundant(dnf.clone(), VARS), dnf);

        let mut point = Point::random(VARS, rng);
        let (half, node) = diagram.restricted(root, |var| (var < 3).then(|| point.get(var)));
        assert_eq!(half.eval(node, &point.flipped(0..3)), diagram.eval(root, &point));
        diagram.separate([root, roots[1]], &mut point);
        assert_eq!(formulas[0].eval(&point) != formulas[1].eval(&point), tables[0] != tables[1]);
    }
}

#[test]
fn parities_in_two_orders_are_compared_although_sat_alone_takes_too_long() {
    let rng = &mut Rng::seed_from_u64(1);
    let parity = |order: Vec<usize>| {
        let (mut circuit, mut sum) = (Circuit::default(), boolcore::Wire::FALSE);
        for var in order {
            let input = circuit.input(var);
            sum = circuit.choose(input, !sum, sum);
        }
        circuit.to_formula(sum)
    };
    let [a, b] = [(); 2].map(|()| parity(shuffled(60, rng)));
    assert_eq!(a.difference(&b, 60), None);
    let exception = Point::random(60, rng);
    let spoiled = Formula::xor([b, Formula::Minterm(exception.clone())]);
    assert_eq!(a.difference(&spoiled, 60), Some(exception));
}

#[test]
fn a_large_vote_is_written_as_a_threshold_in_any_order() {
    let rng = &mut Rng::seed_from_u64(1);
    for _ in 0..12 {
        let blocs = Vec::from_iter((0..9).map(|_| rng.random_range(2..32)));
        let points = Vec::from_iter((0..27).map(|var| blocs[var % 9]));
        let threshold = points.iter().sum::<i32>() * 3 / 4;
        let voters = (0..27).map(|var| Term::from(vec![Literal::new(var, true)])).collect();
        let vote = KTerm::new(voters, Outer::Scorecard { points, threshold }).unwrap();
        let mut diagram = Diagram::new(shuffled(27, rng));
        let root = diagram.add_kterm(&vote, 1 << 20).unwrap();
        let written = simplify::decompose(&diagram, root);
        assert_eq!(written.literal_count(), 27, "{blocs:?}");
        for _ in 0..500 {
            let point = Point::from_iter((0..27).map(|_| rng.random_bool(0.75)));
            assert_eq!(written.eval(&point), vote.eval(&point));
        }
    }
}

#[test]
fn an_edge_is_redirected_for_every_path_through_it() {
    let (mut diagram, root) = built(&"x1 ^ x2 & x3".parse().unwrap(), vec![0, 1, 2]);
    let (edge, mut roots) = (Edge { from: diagram.child(root, false), value: true }, [root]);
    diagram.redirect(&mut roots, [(edge, Node::TRUE)]);
    assert_eq!(diagram.to_formula(roots[0]).to_string(), "x1 ^ x2");
    assert_eq!(diagram.order(), [0, 1]);
}

#[test]
fn a_circuit_is_sifted_on_the_way_and_refused_past_the_limit() {
    let pairs = (0..40).map(|i| Formula::and([i, i + 40].map(Formula::var)));
    let circuit = Circuit::of_formulas([
        &pairs.fold(Formula::Constant(false), |all, pair| Formula::Or(vec![all, pair]))
    ]);
    let apart = || Diagram::new(Vec::from_iter(0..80));
    assert!(apart().add_circuit(&circuit, 100_000).is_some());
    assert!(apart().add_circuit(&circuit, 70).is_none());
}

/// A tree of these variables, with AND, OR, XOR and majority at its forks.
fn read_once(vars: &[usize], rng: &mut Rng) -> Formula {
    if let [var] = *vars {
        return Formula::Literal(Literal::new(var, rng.random()));
    }
    let length = vars.len().div_ceil(rng.random_range(2..=4));
    let parts = Vec::from_iter(vars.chunks(length).map(|vars| read_once(vars, rng)));
    match rng.random_range(0..4) {
        0 => Formula::and(parts),
        1 => Formula::or(parts),
        2 => Formula::xor(parts),
        _ => Formula::at_least(2, parts.into_iter().map(|part| (1, part))),
    }
}

fn input_count(formula: &Formula) -> usize {
    formula.to_string().matches('x').count()
}

#[test]
fn a_tree_is_found_in_any_order() {
    let rng = &mut Rng::seed_from_u64(2);
    for round in 0..200 {
        let vars = 2 + round % 15;
        let tree = read_once(&shuffled(vars, rng), rng);
        let (diagram, root) = built(&tree, shuffled(vars, rng));
        let found = simplify::decompose(&diagram, root);
        assert_eq!(input_count(&found), vars, "{tree} as {found}");
        assert_eq!(found.difference(&tree, vars), None, "{tree} as {found}");
    }
}

#[test]
fn blocks_are_written_as_people_would() {
    let rng = &mut Rng::seed_from_u64(3);
    for text in [
        "true",
        "!x3",
        "x1 & !x2 | x7 & x8 & x9",
        "(x1 | x2) & (x3 ^ x4)",
        "atleast(4, 3*x5, 2*!x2, 2*x6, x1, x3)",
        "atleast(6, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11)",
        "g1 = x1 ^ x2; !g1 & x4 | g1 & x3",
        "g1 = atleast(2, x1 & x2, x3, x4); atleast(2, g1, x5, x6) ^ x7 ^ x8",
        "atleast(3, x1, x2, x3, x4, x5, x6, x7, x8, x9) & atleast(3, !x1, !x2, !x3, !x4, !x5, !x6, !x7, !x8, !x9)",
        "x1 ^ x2 & !x3 | x4",
    ] {
        let formula: Formula = text.parse().unwrap();
        let (diagram, root) = built(&formula, shuffled(formula.vars(), rng));
        assert_eq!(simplify::decompose(&diagram, root).to_string(), text);
    }
}

#[test]
fn weights_are_found_for_any_small_threshold() {
    let rng = &mut Rng::seed_from_u64(4);
    for _ in 0..100 {
        let part =
            |var| (rng.random_range(1..12), Formula::Literal(Literal::new(var, rng.random())));
        let parts = Vec::from_iter((0..12).map(part));
        let total = parts.iter().map(|part| u64::from(part.0)).sum::<u64>();
        let vote = Formula::at_least(rng.random_range(total / 3..2 * total / 3), parts);
        let (diagram, root) = built(&vote, shuffled(12, rng));
        let found = simplify::decompose(&diagram, root);
        assert_eq!(input_count(&found), diagram.order().len(), "{vote} as {found}");
        assert_eq!(truth_table(&found, 12), truth_table(&vote, 12));
    }
}

#[test]
fn a_deep_diagram_needs_no_deep_stack() {
    let vars = 30_000;
    let literals = (0..vars).map(Formula::var);
    let both = Formula::and([Formula::or(literals.clone()), Formula::xor(literals.take(3))]);
    let (diagram, root) = built(&both, (0..vars).rev().collect());
    assert_eq!(simplify::decompose(&diagram, root).vars(), 3);
}
