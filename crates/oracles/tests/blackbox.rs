//! What surrounds any learner of a black box, and the built-in targets, against brute force.

use boolcore::{Circuit, Formula, Point};
use oracles::blackbox::parse_examples;
use oracles::teaching::{CircuitBox, Noisy, Strategy, TargetFamily, from_fn};
use oracles::{Answer, MembershipOracle, stream};

fn number(point: &Point, start: usize, bits: usize) -> usize {
    (0..bits).map(|place| usize::from(point.get(start + place)) << place).sum()
}

#[test]
fn the_families_compute_what_they_are_called() {
    let target = |family: TargetFamily| family.target(11, &mut stream(1, &[])).unwrap();
    let [adder, comparator, multiplexer] =
        [TargetFamily::Adder, TargetFamily::Comparator, TargetFamily::Multiplexer].map(target);
    for point in Point::all(11) {
        let (a, b) = (number(&point, 0, 5), number(&point, 5, 5));
        assert_eq!(adder.eval(&point), (a + b) >> 4 & 1 == 1);
        assert_eq!(comparator.eval(&point), a > b);
        assert_eq!(multiplexer.eval(&point), point.get(3 + number(&point, 0, 3)));
    }
}

#[test]
fn every_family_has_a_member_of_every_size_that_is_not_constant() {
    for family in TargetFamily::ALL {
        for inputs in 3..=10 {
            let target = family.target(inputs, &mut stream(inputs as u64, &[])).unwrap();
            let ones = Point::all(inputs).filter(|point| target.eval(point)).count();
            assert!(0 < ones && ones < 1 << inputs, "{family:?}: {target}");
            if family == TargetFamily::ReadOnce {
                assert_eq!((target.literal_count(), target.support().len()), (inputs, inputs));
            }
        }
        let largest = family.target(10_000, &mut stream(1, &[])).unwrap();
        assert!(largest.to_string().parse::<Formula>().unwrap().vars() <= 10_000);
        assert!([2, 10_001].iter().all(|&n| family.target(n, &mut stream(1, &[])).is_err()));
    }
}

#[test]
fn a_liar_spoils_its_budget_of_points_however_many_outputs_there_are() {
    let formulas = ["x1 ^ x2", "x3 & x4", "x5 | x6"].map(|text| text.parse::<Formula>().unwrap());
    let honest = CircuitBox::new(Circuit::of_formulas(&formulas), 6).unwrap();
    let mut lying = honest.lying(5, Strategy::First.liar(&formulas[0]), stream(1, &[]));
    let mut spoiled = || {
        let truth = |point: &Point| Vec::from_iter(formulas.iter().map(|f| f.eval(point).into()));
        Vec::from_iter(Point::all(6).filter(|x| lying.membership(x).unwrap() != truth(x)))
    };
    let first = spoiled();
    assert_eq!((first.len(), &first), (5, &spoiled()));
}

#[test]
fn noise_is_drawn_anew_at_its_rate() {
    let mut noisy = Noisy::new(from_fn(|_| true), 0.1, stream(1, &[])).unwrap();
    let flips = (0..10_000).filter(|_| noisy.membership(&Point::ones(3)) == Ok(Answer::False));
    assert!((900..1100).contains(&flips.count()));
    assert!(
        [-0.1, 0.5, f64::NAN].iter().all(|&rate| Noisy::new((), rate, stream(1, &[])).is_err())
    );
}

#[test]
fn examples_are_read_however_they_were_saved() {
    let expected = ["0110", "1000"].map(|bits| bits.parse().unwrap());
    for text in ["0110\n1000", "\u{feff}0110\r\n\r\n1000\r\n", "# known\n0,1,1,0\n1 0 0 0 # too\n"]
    {
        assert_eq!(parse_examples(text, 4).unwrap(), expected);
    }
    let error = |text| parse_examples(text, 4).unwrap_err().to_string();
    assert_eq!(error("0110\n\n011"), "line 3: the point has 3 bits, not 4");
    assert_eq!(error("01x0"), "line 1: expected 0 or 1, found 'x'");
}
