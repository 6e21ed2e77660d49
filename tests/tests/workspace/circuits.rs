//! Circuits into `teach`, and out of `exact` and `infer`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use boolcore::formats::{OutputFormat, read_file};
use boolcore::{Bits, Formula, Point};
use oracles::stream;
use oracles::teaching::TargetFamily;

use crate::support::{BOOLLEARN, boollearn, finish, installed};

/// The sum and the carry of x1 and x2. The third input is idle.
const HALF_ADDER: &str = "aag 6 3 0 2 3\n2\n4\n6\n12\n8\n8 2 4\n10 3 5\n12 9 11\n";

/// The same, in a file that is neither written nor read by the code under test.
const HALF_ADDER_IN_VERILOG: &str = "module known(x1, x2, x3, y1, y2);
input x1, x2, x3; output y1, y2; assign y1 = x1 ^ x2; assign y2 = x1 & x2; endmodule\n";

/// The command with the words of `line`, in `folder`. The word `TEACH` starts the teacher.
pub(crate) fn run_in(folder: &Path, line: &str) -> Command {
    let words = shlex::split(&line.replace("TEACH", &format!("'{BOOLLEARN}' teach"))).unwrap();
    let mut command = boollearn(&Vec::from_iter(words.iter().map(String::as_str)));
    command.current_dir(folder);
    command
}

pub(crate) fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn abc_proves_equivalent(folder: &Path, one: &str, other: &str) -> bool {
    let mut abc = Command::new("berkeley-abc");
    let said = finish(abc.args(["-q", &format!("cec {one} {other}")]).current_dir(folder), 0).0;
    assert!(said.contains("Networks are"), "{other}: {said}");
    said.contains("Networks are equivalent")
}

#[test]
fn teach_answers_for_a_file() {
    let cnf = "c two clauses\np cnf 3 2\n1 -2 0\n2 3 0\n";
    let folder = folder_with(&[("half.aag", HALF_ADDER), ("f.cnf", cnf), ("unnamed", cnf)]);
    for (arguments, questions, answers) in [
        ("half.aag", "mq 000\nmq 101\nmq 110\n", "00\n10\n01\n"),
        ("half.aag --vars 4", "mq 0101\n", "10\n"),
        ("half.aag --pick 2", "mq 110\neq x1 & x2\n", "1\nyes\n"),
        ("f.cnf", "mq 010\nmq 001\neq (x1 | !x2) & (x2 | x3)\n", "0\n1\nyes\n"),
        ("unnamed", "eq g = x2 | x3; g & (x1 | !x2)\n", "yes\n"),
    ] {
        let mut teach = run_in(folder.path(), &format!("teach {arguments}"));
        assert_eq!(finish(teach.write_stdin(questions), 0).0, answers, "{arguments}");
    }
}

#[test]
fn teach_says_what_is_wrong_with_a_file() {
    let folder = folder_with(&[
        ("half.aag", HALF_ADDER),
        ("cut.aag", &HALF_ADDER[..30]),
        ("toggle.aag", "aag 1 0 1 1 0\n2 3\n2\n"),
        ("f.blif", ".model f\n"),
    ]);
    for (arguments, complaint) in [
        ("cut.aag", "cut.aag, line 7"),
        ("toggle.aag", "sequential"),
        ("absent.aig", "cannot read absent.aig"),
        ("f.blif", "neither AIGER nor DIMACS"),
        ("half.aag --vars 2", "has 3 inputs, and --vars is 2"),
        ("half.aag --pick 3", "are 1 to 2, not 3"),
        ("half.aag --noise 0.5", "below 0.5"),
        ("half.aag", "--pick K"),
    ] {
        let mut teach = run_in(folder.path(), &format!("teach {arguments}"));
        let error = finish(teach.write_stdin("eq x1\n"), 2).1;
        assert!(error.contains(complaint), "{arguments}: {error}");
    }
}

#[test]
fn abc_proves_each_format_of_a_learned_box_equivalent_to_the_box() {
    let folder = folder_with(&[("half.aag", HALF_ADDER), ("known.v", HALF_ADDER_IN_VERILOG)]);
    let folder = folder.path();
    for (extension, _) in OutputFormat::EXTENSIONS {
        let line = format!("infer --vars 3 --output found.{extension} -- TEACH half.aag");
        finish(&mut run_in(folder, &line), 0);
    }
    assert!(fs::read_to_string(folder.join("found.dot")).unwrap().contains("-> y2"));
    // ABC reads no AIGER in ASCII.
    let [ascii, binary] = ["aag", "aig"].map(|e| read_file(&folder.join(format!("found.{e}"))));
    let (ascii, binary) = (ascii.unwrap().circuit, binary.unwrap().circuit);
    assert!(Point::all(3).all(|point| ascii.eval(&point) == binary.eval(&point)));
    if installed("berkeley-abc") {
        for file in ["found.aig", "found.blif", "found.v", "found.pla"] {
            assert!(abc_proves_equivalent(folder, "known.v", file), "{file}");
        }
        fs::write(folder.join("other.v"), HALF_ADDER_IN_VERILOG.replace('^', "|")).unwrap();
        assert!(!abc_proves_equivalent(folder, "other.v", "found.aig"));
    }
}

#[test]
fn abc_proves_that_every_kind_of_formula_is_written_as_its_truth_table() {
    const VARS: usize = 7;
    if !installed("berkeley-abc") {
        return;
    }
    let folder = folder_with(&[]);
    let families =
        TargetFamily::ALL.map(|family| family.target(VARS, &mut stream(1, &[])).unwrap());
    let plain = ["true", "false", "x2", "!x2", "x2"].map(|text| text.parse::<Formula>().unwrap());
    for outputs in [&[&families[..], &plain[..]].concat()[..], &plain[..1], &plain[1..2]] {
        let names = |prefix, count| String::from_iter((1..=count).map(|n| format!(" {prefix}{n}")));
        let (inputs, results) = (names('x', VARS), names('y', outputs.len()));
        let mut table = format!(".i {VARS}\n.o {}\n.ilb{inputs}\n.ob{results}\n", outputs.len());
        for point in Point::all(VARS) {
            let values = Bits::from_iter(outputs.iter().map(|f| f.eval(&point)));
            table += &format!("{point} {values}\n");
        }
        fs::write(folder.path().join("table.pla"), table + ".e\n").unwrap();
        for file in ["f.aig", "f.blif", "f.v", "f.pla"] {
            let contents = OutputFormat::of_path(file.as_ref()).unwrap().write(outputs, VARS);
            fs::write(folder.path().join(file), contents.unwrap()).unwrap();
            assert!(abc_proves_equivalent(folder.path(), "table.pla", file), "{file}: {outputs:?}");
        }
    }
}

#[test]
fn output_replaces_only_what_boollearn_wrote_and_is_checked_before_any_query() {
    let folder = folder_with(&[("mine.aag", HALF_ADDER), ("mine.v", HALF_ADDER_IN_VERILOG)]);
    let folder = folder.path();
    for command in ["exact", "infer"] {
        let start = format!("{command} --learner diagram --vars 5 --output");
        for (file, complaint) in [
            ("mine.aag", "is not replaced"),
            ("mine.v", "is not replaced"),
            ("found.txt", ".pla or .dot"),
            ("absent/found.v", "cannot write"),
        ] {
            let error = finish(&mut run_in(folder, &format!("{start} {file} -- touch ran")), 2).1;
            assert!(error.contains(complaint) && !folder.join("ran").exists(), "{file}: {error}");
        }
        for (target, file) in [("x1", "f.aig"), ("x1", "f.v"), ("x1", "f.v"), ("x2 & !x4", "f.aig")]
        {
            finish(&mut run_in(folder, &format!("{start} {file} -- TEACH '{target}'")), 0);
        }
        // A failed run leaves the last result alone.
        finish(&mut run_in(folder, &format!("{start} f.aig -- false")), 1);
        let written = read_file(&folder.join("f.aig")).unwrap();
        assert_eq!(written.formula(0).difference(&"x2 & !x4".parse().unwrap(), 5), None);
        assert_eq!(written.vars, 5);
    }
    assert_eq!(fs::read_to_string(folder.join("mine.aag")).unwrap(), HALF_ADDER);
}

#[test]
fn exact_learns_a_circuit_that_is_no_short_dnf_through_lies() {
    let folder = folder_with(&[]);
    for (learner, inputs) in [("diagram", 24), ("cdnf", 6)] {
        let adder = TargetFamily::Adder.target(inputs, &mut stream(1, &[])).unwrap();
        let file = OutputFormat::BinaryAiger.write(&[adder], 30).unwrap();
        fs::write(folder.path().join("adder.aig"), file).unwrap();
        let line = format!(
            "exact --vars 30 --learner {learner} --output f.blif -- TEACH adder.aig --lies 3"
        );
        assert!(finish(&mut run_in(folder.path(), &line), 0).0.contains("status:  exact"));
        assert!(
            !installed("berkeley-abc")
                || abc_proves_equivalent(folder.path(), "adder.aig", "f.blif")
        );
    }
}
