use std::iter::from_fn;
use std::process::{Command, Stdio};

use super::*;
use crate::process::ProcessGroup;

const LONG: Duration = Duration::from_secs(60);
const SHORT: Duration = Duration::from_millis(50);

fn shell<P: TimedRead>(script: &str, longest: u64) -> (ProcessGroup, Questions, Lines<P>) {
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut group = ProcessGroup::spawn(shell).unwrap();
    let questions = Questions::new(group.take_stdin().unwrap());
    let lines = Lines::new(group.take_stdout().unwrap(), longest);
    (group, questions, lines)
}

#[test]
fn short_and_long_questions_arrive_in_order_although_the_pipes_fill_up() {
    fn check<P: TimedRead>() {
        let (_cat, mut questions, mut lines) = shell::<P>("exec cat", 1 << 20);
        let width = |i: usize| if i % 1000 == 999 { 60_000 } else { 200 };
        let sent = Vec::from_iter((0..5000).map(|i| format!("{i:0>0$}", width(i))));
        sent.iter().for_each(|line| questions.send(format!("{line}\n")));
        drop(questions);
        assert!(from_fn(|| lines.next_within(LONG).ok()).eq(sent));
    }
    check::<polled::Output>();
    check::<threaded::Output>();
}

#[test]
fn a_program_that_never_reads_does_not_hold_the_caller() {
    let (_shell, mut questions, mut lines) = shell::<Output>("echo deaf; exec sleep 600", 80);
    (0..5000).for_each(|_| questions.send("0".repeat(99) + "\n"));
    assert_eq!(lines.next_within(LONG).unwrap(), "deaf");
}

#[test]
fn a_line_is_whole_however_it_comes() {
    fn check<P: TimedRead>() {
        let script = r"printf ab; read go; printf 'c\r\n\n0123456789\nlast'";
        let (_shell, mut questions, mut lines) = shell::<P>(script, 8);
        assert_eq!(lines.next_within(SHORT), Err(NoLine::NotYet));
        questions.send("go\n".into());
        let all = Vec::from_iter(from_fn(|| lines.next_within(LONG).ok()));
        assert_eq!(all, ["abc", "", "01234567", "89", "last"]);
        assert_eq!(lines.next_within(LONG), Err(NoLine::Closed));
    }
    check::<polled::Output>();
    check::<threaded::Output>();
}

#[test]
fn a_line_that_trickles_in_does_not_hold_the_caller() {
    fn check<P: TimedRead>() {
        let (_shell, _, mut lines) = shell::<P>("while printf 0; do sleep 0.01; done", 1000);
        assert_eq!(lines.next_within(SHORT), Err(NoLine::NotYet));
    }
    check::<polled::Output>();
    check::<threaded::Output>();
}
