//! Every operation against its definition, on all points.

use boolcore::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;

use crate::support::{formula, literal, truth_table};

fn terms(vars: usize, count: usize, rng: &mut Rng) -> Vec<Term> {
    (0..count)
        .map(|_| (0..rng.random_range(0..12u32).div_ceil(3)).map(|_| literal(vars, rng)).collect())
        .collect()
}

fn assert_difference_is_right(f: &Formula, g: &Formula, near: &Point) {
    match f.difference_near(g, near) {
        Some(point) => assert_ne!(f.eval(&point), g.eval(&point), "{f} and {g} at {point}"),
        None => assert_eq!(truth_table(f, near.len()), truth_table(g, near.len()), "{f} and {g}"),
    }
}

#[test]
fn text_columns_and_substitution_keep_the_function() {
    let rng = &mut Rng::seed_from_u64(1);
    let names = Names::new(["a", "true", "two words", "\"\\\n", "é=1", "", "g2"]).unwrap();
    let rows = Columns::all_points(7);
    for _ in 0..2000 {
        let f = formula(7, 3, rng);
        let table = truth_table(&f, 7);
        assert_eq!(f.eval_columns(&rows), table, "{f}");
        assert_eq!(truth_table(&f.substitute(&Formula::var), 7), table, "{f}");
        let parsed = Formula::parse(&f.display(&names).to_string(), &names).unwrap();
        assert_eq!(truth_table(&parsed, 7), table, "{f}");
        let wrapped = f.display_wrapped(&names, rng.random_range(0..40)).to_string();
        assert_eq!(Formula::parse(&wrapped, &names).as_ref(), Ok(&parsed), "{wrapped}");
        let stored = serde_json::to_string(&parsed).unwrap();
        assert_eq!(serde_json::from_str::<Formula>(&stored).unwrap(), parsed);
    }
}

#[test]
fn differences_of_general_formulas_are_found_or_absent() {
    let rng = &mut Rng::seed_from_u64(2);
    for _ in 0..3000 {
        let vars = rng.random_range(1..6);
        let (f, g) = (formula(vars, 3, rng), formula(vars, 2, rng));
        assert_difference_is_right(&f, &g, &Point::random(vars, rng));
        assert_eq!(
            f.difference(&simplify::table_formula(&truth_table(&f, vars)), vars),
            None,
            "{f}"
        );
    }
}

#[test]
fn a_circuit_computes_each_of_its_formulas_and_builds_nothing_twice() {
    let rng = &mut Rng::seed_from_u64(10);
    for _ in 0..300 {
        let formulas = [(); 4].map(|()| formula(7, 3, rng));
        let mut circuit = Circuit::default();
        circuit.outputs = formulas.iter().map(|f| circuit.add_formula(f)).collect();
        for point in Point::all(7) {
            assert_eq!(circuit.eval(&point), formulas.iter().map(|f| f.eval(&point)).collect());
        }
        let point = Point::random(7, rng);
        for (&output, f) in circuit.outputs.iter().zip(&formulas) {
            let found = circuit.satisfy(output, &point).map(|point| f.eval(&point));
            assert_eq!(found, (truth_table(f, 7).count_ones() > 0).then_some(true), "{f}");
        }
        let gates = circuit.gates().len();
        assert_eq!(circuit.add_formula(&formulas[1]), circuit.outputs[1]);
        assert_eq!(circuit.gates().len(), gates);
    }
}

#[test]
fn differences_of_dnfs_with_exceptions_are_found_or_absent() {
    let rng = &mut Rng::seed_from_u64(3);
    for _ in 0..5000 {
        let vars = rng.random_range(1..7);
        let f = DnfWithExceptions {
            dnf: Dnf { terms: terms(vars, rng.random_range(0..5), rng) },
            exceptions: (0..rng.random_range(0..4)).map(|_| Point::random(vars, rng)).collect(),
        };
        // The same function on other terms, or one that differs at a single point.
        let dnf = Dnf { terms: terms(vars, rng.random_range(0..5), rng) };
        let mut exceptions: Vec<_> =
            Point::all(vars).filter(|x| f.eval(x) != dnf.eval(x)).collect();
        if rng.random() {
            exceptions.pop();
        }
        let (f, g) = (f.to_formula(), DnfWithExceptions { dnf, exceptions }.to_formula());
        assert_difference_is_right(&f, &g, &Point::random(vars, rng));
        assert_difference_is_right(&f, &g.to_string().parse().unwrap(), &Point::zeros(vars));
    }
}

#[test]
fn large_read_once_dnfs_are_compared_by_structure() {
    let term = |i: usize| Term::from_iter((0..10).map(|j| Literal::new(100 * i + j, j % 3 == 0)));
    let f: Dnf = (0..10_000).map(term).collect();
    let mut g: Dnf = (0..10_000).rev().map(term).collect();
    assert_eq!(f.to_formula().difference(&g.to_formula(), 1_000_000), None);
    g.terms[77] = g.terms[77].with(Literal::new(999_999, true));
    let point = f.to_formula().difference(&g.to_formula(), 1_000_000).unwrap();
    assert!(f.eval(&point) && !g.eval(&point));
}

#[test]
fn a_function_of_k_terms_agrees_with_its_formula_and_its_diagram() {
    let rng = &mut Rng::seed_from_u64(4);
    let rows = Columns::all_points(7);
    for round in 0..2100 {
        let k = rng.random_range(0..6);
        let outer = match round % 7 {
            0 => Outer::AnyOf,
            1 => Outer::NoneOf,
            2 => Outer::Odd,
            3 => Outer::Even,
            4 => Outer::Count(Bits::random(k + 1, rng)),
            5 => Outer::Table(Bits::random(1 << k, rng)),
            _ => Outer::Scorecard {
                points: (0..k).map(|_| rng.random_range(-4..5)).collect(),
                threshold: rng.random_range(-5..6),
            },
        };
        let f = KTerm::new(terms(7, k, rng), outer).unwrap();
        let table: Bits = Point::all(7).map(|point| f.eval(&point)).collect();
        assert_eq!(f.eval_columns(&rows), table, "{f:?}");
        assert_eq!(truth_table(&f.to_formula(), 7), table, "{f:?}");
        let mut diagram = diagram::Diagram::new([3, 0, 6, 1, 5, 2, 4]);
        let root = diagram.add_kterm(&f, 10_000).unwrap();
        assert_eq!(Bits::from_iter(Point::all(7).map(|point| diagram.eval(root, &point))), table);
        assert_eq!(serde_json::from_str::<KTerm>(&serde_json::to_string(&f).unwrap()).unwrap(), f);
    }
}

#[test]
fn a_cover_lies_between_its_bounds() {
    let rng = &mut Rng::seed_from_u64(5);
    for _ in 0..300 {
        let (mut must, may) = (Bits::random(64, rng), Bits::random(64, rng));
        must &= &may;
        let covered = truth_table(&simplify::cover(&must, &may).to_formula(), 6);
        assert!((0..64).all(|i| must.get(i) <= covered.get(i) && covered.get(i) <= may.get(i)));
    }
}

#[test]
fn normal_forms_keep_the_function() {
    let rng = &mut Rng::seed_from_u64(8);
    for round in 0..1500 {
        // Past 16 variables there is no truth table to go by.
        let (vars, depth) = [(6, 3), (40, 2), (18, 3)][round % 3];
        let f = formula(vars, depth, rng);
        let pushed = simplify::negation_normal_form(&f);
        assert_eq!(f.difference(&pushed, vars), None, "{f}");
        let Some(dnf) = simplify::to_dnf(&f, 200, 2000) else { continue };
        assert!(dnf.terms.len() <= 200 && dnf.to_formula().literal_count() <= 2000);
        assert_eq!(f.difference(&dnf.to_formula(), vars), None, "{f}");
    }
}

#[test]
fn negations_move_inwards() {
    for (text, plain) in [
        ("!(x1 | !x2 & !x3)", "!x1 & (x2 | x3)"),
        ("!atleast(3, !x1, !x2, !x3, !x4 & !x5)", "atleast(2, x1, x2, x3, x4 | x5)"),
        ("!atleast(3, 2*x1, x2, x3, x4)", "atleast(3, 2*!x1, !x2, !x3, !x4)"),
        ("x1 ^ !(x2 & x3)", "x1 ^ (!x2 | !x3)"),
    ] {
        assert_eq!(simplify::negation_normal_form(&text.parse().unwrap()).to_string(), plain);
    }
}

#[test]
fn a_dnf_has_the_terms_that_counting_gives_or_is_refused() {
    let vars = |count| (0..count).map(Formula::var);
    let pairs = (0..10).map(|i| Formula::and([Formula::var(2 * i), Formula::var(2 * i + 1)]));
    for (formula, terms) in [
        (!Formula::or(pairs), Some(1 << 10)),
        (Formula::at_least(3, vars(20).map(|var| (1, var))), Some(20 * 19 * 18 / 6)),
        (Formula::at_least(19, vars(20).map(|var| (1, var))), Some(20)),
        (Formula::xor(vars(12)), Some(1 << 11)),
        (Formula::xor(vars(14)), None),
        (Formula::xor(vars(2000)), None),
        (Formula::at_least(50, vars(100).map(|var| (1, var))), None),
    ] {
        assert_eq!(simplify::to_dnf(&formula, 5000, usize::MAX).map(|dnf| dnf.terms.len()), terms);
    }
}

#[test]
fn completed_tables_covered_rows_and_shortened_dnfs_keep_what_is_known() {
    let rng = &mut Rng::seed_from_u64(9);
    let rows = Columns::all_points(6);
    for _ in 0..300 {
        let dnf = Dnf { terms: terms(6, 5, rng) };
        let (table, given) = (truth_table(&dnf.to_formula(), 6), Bits::random(64, rng));
        let known = Vec::from_iter((0..64).map(|i| given.get(i).then(|| table.get(i))));
        let completed = Bits::from_iter(simplify::complete(&known));
        assert_eq!(completed.select(&given), table.select(&given));

        let (some_rows, labels) = (rows.select(&given), table.select(&given));
        let cover = simplify::cover_rows(&some_rows, &labels).unwrap();
        assert_eq!(cover.to_formula().eval_columns(&some_rows), labels);

        let short = simplify::irredundant(dnf, 6).terms;
        let table_of = |terms: Vec<Term>| truth_table(&Dnf { terms }.to_formula(), 6);
        assert!(
            (0..short.len()).all(|i| table_of([&short[..i], &short[i + 1..]].concat()) != table)
        );
        assert_eq!(table_of(short), table);
    }
}

#[test]
fn truth_tables_get_their_plain_forms() {
    for text in ["x1 ^ x2 ^ x4", "atleast(3, x1, !x2, x3, x4, x5)", "x1 | x2 & (x3 ^ x5)"] {
        let table = truth_table(&text.parse().unwrap(), 5);
        assert_eq!(simplify::table_formula(&table).to_string(), text);
    }
}

#[test]
fn kernels_agree_with_bit_by_bit_counts() {
    let rng = &mut Rng::seed_from_u64(6);
    for len in (0..200).chain([511, 512, 513, 4099]) {
        let (a, b) = (Bits::random(len, rng), Bits::random(len, rng));
        let count = |keep: fn(bool, bool) -> bool| {
            a.iter().zip(b.iter()).filter(|p| keep(p.0, p.1)).count()
        };
        assert_eq!(a.count_ones(), count(|a, _| a));
        assert_eq!((!a.clone()).count_ones(), count(|a, _| !a));
        assert_eq!(kernels::count_and(a.words(), b.words()), count(|a, b| a & b));
        assert_eq!(a.distance(&b), count(|a, b| a ^ b));
        assert!(a.iter_ones().eq((0..len).filter(|&i| a.get(i))));
        assert_eq!(a.to_string().parse::<Bits>().unwrap(), a);
    }
}

#[test]
fn columns_hold_the_points_that_made_them() {
    let rng = &mut Rng::seed_from_u64(7);
    for (rows, vars) in [(0, 3), (3, 0), (1, 1), (64, 64), (65, 130), (200, 63)] {
        let points: Vec<_> = (0..rows).map(|_| Point::random(vars, rng)).collect();
        let columns = Columns::from_points(&points, vars);
        assert!((0..rows).all(|row| columns.point(row) == points[row]));
        assert_eq!(columns.to_points(), points);
    }
}

#[test]
fn a_repeated_variable_is_not_read_once() {
    let dnf = |text: &str| Dnf::from_formula(&text.parse().unwrap()).unwrap();
    let error = ReadOnceDnf::try_from(dnf("x1 & x2 | !x2")).unwrap_err();
    assert_eq!(error.to_string(), "x2 occurs twice, so the formula is not read-once");
    assert_eq!(
        ReadOnceDnf::try_from(dnf("x3 | x2 & x1")),
        ReadOnceDnf::try_from(dnf("x1 & x2 | x3"))
    );
}
