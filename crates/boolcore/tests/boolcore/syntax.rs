//! What the parser accepts, and what it says about the rest.

use boolcore::{Formula, KTerm, MAX_NESTING, Names, Point, Term};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn operators_bind_in_order() {
    let f: Formula = "((x1) | ((x2) ^ ((!x3) & x4)))".parse().unwrap();
    assert_eq!(f.to_string(), "x1 | x2 ^ !x3 & x4");
    for text in ["(x1 | x2) & !(x3 ^ x4)", "atleast(3, 2*(x1 & x2), x3, !x4)"] {
        assert_eq!(text.parse::<Formula>().unwrap().to_string(), text);
    }
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, position, cause) in [
        ("", 1, "found the end"),
        ("x1 && x2", 5, "expected a name"),
        ("x1 x2", 4, "expected `&`"),
        ("(x1 | x2", 9, "expected `)`"),
        ("x1 | x4", 6, "no variable named \"x4\""),
        ("x0", 1, "no variable named"),
        ("x01", 1, "no variable named"),
        ("\"x1", 1, "not closed"),
        ("\"\\q\"", 1, "JSON"),
        ("atleast(0, x1)", 9, "positive"),
        ("atleast(1, 99999999999*x1)", 12, "too large"),
        ("atleast(1)", 10, "expected `,`"),
        ("g = x1 & x2 g", 13, "expected `;`"),
        ("g = x1 & x2;", 13, "found the end"),
        ("g = g | x1; g", 5, "no variable named \"g\""),
        ("g = x1; g = x2; g", 9, "defined twice"),
        ("x1 = x2; x1", 4, "found '='"),
    ] {
        let error = Formula::parse(text, &Names::numbered('x', 3)).unwrap_err();
        assert_eq!(error.position, position, "{text}: {error}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn definitions_share_parts_at_any_depth() {
    let text = "g1 = x1 ^ x2; g2 = g1 & x3; g2 | !g1 & x4";
    let formula: Formula = text.parse().unwrap();
    assert_eq!((formula.to_string().as_str(), formula.vars()), (text, 4));
    let unshared = "(x1 ^ x2) & x3 | !(x1 ^ x2) & x4".parse().unwrap();
    assert_eq!(formula.difference(&unshared, 4), None);
    assert_eq!(
        "idle = x9 | x8; odd=x1^x2;\n!odd".parse::<Formula>().unwrap().to_string(),
        "!(x1 ^ x2)"
    );

    // Written out, this would have 2^50,000 literals.
    let step = |i| format!("g{} = g{i} & x2 | !g{i} & !x2; ", i + 1);
    let chain = format!("g0 = x1; {}g50000", String::from_iter((0..50_000).map(step)));
    let chain: Formula = chain.parse::<Formula>().unwrap().to_string().parse().unwrap();
    assert!(Point::all(2).all(|point| chain.eval(&point) == point.get(0)));
}

#[test]
fn a_long_formula_is_wrapped_as_a_tree() {
    let text = "g1 = x1 ^ x2; g1 & (x3 | x4 & x5 | x6 & x7 & x8) | x9 | x10 | !g1";
    let wrapped =
        text.parse::<Formula>().unwrap().display_wrapped(&Names::default(), 24).to_string();
    let lines = [
        "g1 = x1 ^ x2;",
        "    g1",
        "  & ( x3",
        "    | x4 & x5",
        "    | x6 & x7 & x8)",
        "| x9 | x10 | !g1",
    ];
    assert_eq!(wrapped, lines.join("\n"));
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    let nested = |depth| format!("{}x1{}", "x2 ^ !(".repeat(depth), ")".repeat(depth));
    assert!(nested(MAX_NESTING).parse::<Formula>().is_ok());
    let error = nested(100_000).parse::<Formula>().unwrap_err();
    assert!(error.to_string().contains("nest more than"));
    assert_eq!(format!("{}x1", "!".repeat(1_000_000)).parse(), Ok(Formula::var(0)));
}

#[test]
fn a_long_point_has_the_text_of_its_term_and_is_read_back_as_a_point() {
    let (names, point) =
        (Names::numbered('x', 20), "01101001100101101001".parse::<Point>().unwrap());
    let (minterm, text) =
        (Formula::Minterm(point.clone()), Term::of_point(&point).to_formula().to_string());
    assert_eq!((!minterm.clone()).to_string(), format!("!({text})"));
    assert_eq!(Formula::parse(&text, &names), Ok(minterm));
    // Whatever stands around it, the plain reading is the truth.
    for (before, after) in
        [("x2 & ", ""), ("!", ""), ("", " & x1"), ("", "\t&x2"), ("(", " ) ^ x3"), ("", " | x1")]
    {
        let text = format!("{before}{text}{after}");
        let quick = Formula::parse(&text, &names).unwrap();
        assert_eq!(quick.difference(&text.parse().unwrap(), 20), None, "{text}");
    }
    assert!(Formula::parse(&format!("{text}0"), &names).unwrap_err().to_string().contains("x200"));
}

#[test]
fn a_stored_function_of_k_terms_is_checked() {
    for text in [
        r#"{"terms": [[1], [2]], "outer": {"table": "01"}}"#,
        r#"{"terms": [[0]], "outer": "any_of"}"#,
    ] {
        assert!(serde_json::from_str::<KTerm>(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_refused_in_place_or_round_trips(
        text in r#"(x[1-3]|[&|^!(), ]|true|atleast\(2,|2\*|"x1"|["\\é]){0,9}"#
    ) {
        match text.parse::<Formula>() {
            Ok(formula) => prop_assert_eq!(formula.to_string().parse(), Ok(formula)),
            Err(error) => prop_assert!(error.position <= text.chars().count() + 1),
        }
    }

    #[test]
    fn so_is_any_text_with_definitions(
        text in r"([abx]1? ?= ?!?(x[1-3]|[ab])([&|^](x[1-3]|[ab]|true)){0,2};? ?){0,3}[ab]([&|^]b)?"
    ) {
        match text.parse::<Formula>() {
            Ok(formula) => {
                let again: Formula = formula.to_string().parse().unwrap();
                prop_assert!(Point::all(3).all(|point| again.eval(&point) == formula.eval(&point)));
            }
            Err(error) => prop_assert!(error.position <= text.chars().count() + 1),
        }
    }
}
