//! Telling failures apart by their messages.

use probe::{Configuration, Outcome, Report, Settings, Space};

use crate::support::{causes, probed, settings, switches};

fn with_messages(mut message: impl FnMut(&Configuration) -> Option<String>) -> Report {
    let run = |chosen: &Configuration| message(chosen).map_or_else(Outcome::pass, Outcome::failure);
    probed(&switches(10).build().unwrap(), &Settings::default(), run)
}

#[test]
fn a_cause_leaves_out_the_kinds_that_hide_it() {
    let mut run = 0;
    let report = with_messages(|chosen| {
        run += 1;
        let early = (chosen.has("x1") && chosen.has("x2"))
            .then(|| format!("/tmp/a{run}.c:{run}: no name 'f'"));
        early
            .or((chosen.has("x3") && !chosen.has("x4")).then(|| format!("/b.c:{run}: no name 'g'")))
    });
    assert_eq!(causes(&report), ["x1 & x2", "x3, unless x4"]);
    assert_eq!(
        Vec::from_iter(report.kinds.iter().map(|kind| kind.hidden_by.clone())),
        [vec![], vec![0]]
    );
    assert!(report.kinds[1].message.ends_with("no name 'g'") && report.kinds[1].rate == 1.0);
}

#[test]
fn a_part_that_varies_does_not_split_a_kind() {
    let random =
        |run: u32| String::from_iter(run.to_string().bytes().map(|digit| char::from(digit + 60)));
    type Message<'a> = &'a dyn Fn(&Configuration, u32) -> String;
    let messages: [Message; 2] =
        [&|chosen, _| format!("the command cc {chosen} failed"), &|_, run| {
            format!("cannot open '{}'", random(run))
        }];
    for message in messages {
        let mut run = 0;
        let report = with_messages(|chosen| {
            run += 1;
            (chosen.has("x1") || chosen.has("x5") && chosen.has("x6")).then(|| message(chosen, run))
        });
        assert_eq!((report.kinds.len(), causes(&report)), (1, vec!["x1", "x5 & x6"]));
    }
}

#[test]
fn no_answer_is_learned_like_a_failure_and_kept_out_of_the_formula() {
    let report = probed(&switches(12).build().unwrap(), &Settings::default(), |chosen| {
        let is_invalid =
            chosen.has("x1") && chosen.has("x2") || chosen.has("x3") && !chosen.has("x4");
        (!is_invalid).then(|| chosen.has("x1") && chosen.has("x5"))
    });
    assert_eq!(report.formula.to_string(), "x1 & x5");
    assert_eq!(report.unanswered_when.unwrap().to_string(), "x1 & x2 | x3 & !x4");
    assert_eq!((report.kinds.len(), report.unanswered), (1, report.unanswered_kinds[0].runs));
}

/// A report on six switches, of which `ends` gets the first three.
fn ending(ends: impl Fn([bool; 3]) -> Outcome) -> Report {
    let run = |chosen: &Configuration| ends(["x1", "x2", "x3"].map(|name| chosen.has(name)));
    probed(&switches(6).build().unwrap(), &Settings::default(), run)
}

#[test]
fn where_no_run_passes_the_last_kind_leaves_out_the_others() {
    let report = ending(|[a, ..]| if a { Outcome::failure("bad") } else { Outcome::no_answer() });
    let rest = &report.unanswered_kinds[0];
    assert_eq!((causes(&report), &*rest.causes[0].when), (vec!["x1"], "unless x1"));
    assert_eq!(rest.formula.to_string(), "!x1");
    assert_eq!(report.unanswered_when.as_ref().unwrap().to_string(), "!x1");
    assert!(!report.to_string().contains("hidden"), "{report}");

    let report = ending(|[a, ..]| if a { Outcome::no_answer() } else { Outcome::failure("bad") });
    assert_eq!(causes(&report), ["unless x1"]);

    let report = ending(|[a, b, c]| Outcome::failure(if a || b && c { "bad" } else { "worse" }));
    assert_eq!(causes(&report), ["x1 | x2 & x3", "(!x2 | !x3), unless x1"]);

    let report = ending(|ends| match ends {
        [true, true, _] => Outcome::failure("bad"),
        [.., true] => Outcome::no_answer(),
        _ => Outcome::failure("worse"),
    });
    assert_eq!(causes(&report), ["unless x3 or (x1 & x2)", "x1 & x2"]);
    assert_eq!(report.kinds[0].formula.to_string(), "!x3 & (!x1 | !x2)");
}

#[test]
fn failures_and_no_answer_are_said_to_hide_each_other() {
    let report = ending(|ends| match ends {
        [true, ..] => Outcome::failure("bad"),
        [_, true, _] => Outcome::no_answer(),
        [.., true] => Outcome::failure("worse"),
        _ => Outcome::pass(),
    });
    assert_eq!(report.unanswered_kinds[0].hidden_by_others, [0]);
    let text = report.to_string();
    let hidden = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("   hidden  ")));
    assert_eq!(hidden, ["whenever 1 holds, or whenever there is no answer", "whenever 1 holds"]);
}

#[test]
fn causes_are_put_in_plain_words() {
    let space = Space::builder()
        .ordered("opt", 0..5)
        .choice("cc", ["gcc", "clang", "tcc", "icc"])
        .switch("lto");
    let space = space.build().unwrap();
    type Fails = fn(&[usize]) -> bool;
    let cases: [(Fails, &str); 7] = [
        (|x| x[0] >= 2 && x[2] == 1, "opt >= 2 & lto"),
        (|x| x[0] <= 1 && x[2] == 0, "opt <= 1, unless lto"),
        (|x| (1..=3).contains(&x[0]), "1 <= opt <= 3"),
        (|x| x[0] == 4 && x[1] == 1, "opt = 4 & cc = clang"),
        (|x| x[1] != 2, "cc != tcc"),
        (|x| x[1] % 2 == 0, "cc in (gcc, tcc)"),
        (|x| x[2] == 0, "lto is off"),
    ];
    for (fails, words) in cases {
        let run = |chosen: &Configuration| fails(&Vec::from_iter(chosen.indices()));
        assert_eq!(causes(&probed(&space, &settings(|s| s.steady = true), run)), [words]);
    }
}

#[test]
fn a_report_prints_for_people() {
    let run = |chosen: &Configuration| match (chosen.has("x1"), chosen.has("x2")) {
        (false, _) => Outcome::pass(),
        (true, false) => Outcome::failure("no \x1b[2Jroom"),
        (true, true) => Outcome::no_answer(),
    };
    let text =
        probed(&switches(3).build().unwrap(), &settings(|s| s.steady = true), run).to_string();
    assert!(text.starts_with("1 kind of failure in 8 runs.\n\n1. no \u{fffd}[2Jroom "), "{text}");
    assert!(text.contains("\n   fails   x1\n   passes  (no option)\n"), "{text}");
    assert!(text.contains("\n\nNo answer: "), "{text}");
    assert!(text.ends_with("\n\nTried: every configuration that is allowed."), "{text}");
}

#[test]
fn a_cause_shows_its_own_message_where_that_differs() {
    let report = with_messages(|chosen| {
        let status = if chosen.has("x1") { 404 } else { 500 };
        (chosen.has("x1") || chosen.has("x2") && chosen.has("x3")).then(|| format!("HTTP {status}"))
    });
    let text = report.to_string();
    assert!(
        text.contains("1. HTTP 404 ") && text.contains("x2 x3\n   with    HTTP 500\n"),
        "{text}"
    );
    assert!(!report.is_patchy());
}

#[test]
fn one_failure_gives_no_guess() {
    let space = switches(9).build().unwrap();
    let text = probed(&space, &settings(|s| s.max_runs = 2), |chosen| chosen.has("x1")).to_string();
    assert!(text.contains("when    not known yet\n"), "{text}");
}
