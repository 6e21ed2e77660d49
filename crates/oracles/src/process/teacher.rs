//! A teacher that is another program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use boolcore::{Formula, Point};

use super::answers::AnswerJournal;
use super::exchange::{Exchange, quoted};
use super::program::Program;
use super::protocol;
use crate::decorators::Counts;
use crate::{
    Answer, Audit, Control, EquivalenceOracle, Error, ExactLearner, ExactProblem, MembershipOracle,
    Result, Rng, audit,
};

/// How to run a [`ProcessTeacher`].
#[derive(Clone, Debug, Default)]
pub struct TeacherSettings {
    /// How long to wait for one answer.
    pub timeout: Option<Duration>,
    /// A file that keeps every answer, so that a later run asks again only for the last "yes".
    pub journal: Option<PathBuf>,
}

/// A program that speaks the [protocol]. Dropping this kills it, with all that it started.
///
/// Whatever the program does wrong becomes an [`Error::Oracle`] that quotes the exchange.
pub struct ProcessTeacher {
    program: Program,
    vars: usize,
    control: Control,
    journal: Option<AnswerJournal>,
    /// Whether the program has contradicted its journal.
    is_journal_stale: bool,
    sent: Counts,
    counterexamples: Vec<Counterexample>,
}

/// The result of [`ProcessTeacher::teach`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProcessRun {
    /// What was learned, and the lies.
    pub audit: Audit,
    /// The lines sent to the program.
    pub sent: Counts,
    /// Where the journal was moved to, if it turned out to be of another target.
    pub stale_journal: Option<PathBuf>,
}

struct Counterexample {
    point: Point,
    label: bool,
    quoted: String,
    is_from_journal: bool,
}

const STALE: &str = "contradicts its journal, so its target has changed";

impl ProcessTeacher {
    /// Starts `command`, a program and its arguments, with `BOOLLEARN_VARS` in its environment.
    pub fn start(
        command: &[OsString],
        vars: usize,
        settings: TeacherSettings,
        control: &Control,
    ) -> Result<Self> {
        let journal = settings.journal.map(|path| AnswerJournal::open(&path, command, vars));
        let journal = journal.transpose()?;

        let (longest, control) = (2 * vars as u64 + 4096, control.clone());
        let program =
            Program::start("teacher", command, vars, longest, settings.timeout, control.clone())?;
        let (sent, counterexamples) = Default::default();
        Ok(Self { program, vars, control, journal, is_journal_stale: false, sent, counterexamples })
    }

    /// Runs `learner` as [`audit`] does, and then ends the program. If the journal turns out to be
    /// of another target, it is set aside and the learner starts again.
    pub fn teach(
        mut self,
        learner: &dyn ExactLearner,
        problem: &ExactProblem,
        budget: u64,
        rng: &Rng,
    ) -> Result<ProcessRun> {
        let control = self.control.clone();
        let mut result = audit(learner, problem, &mut self, budget, rng, &control);
        let stale = self.journal.as_mut().filter(|_| self.is_journal_stale);
        let stale_journal = stale.map(AnswerJournal::set_aside).transpose()?;
        if stale_journal.is_some() {
            self.counterexamples.clear();
            result = audit(learner, problem, &mut self, budget, rng, &control);
        }
        let sent = self.sent;
        // A program that has failed is not waited for.
        if !matches!(result.error, Some(Error::Oracle(_))) {
            self.finish();
        }
        Ok(ProcessRun { audit: result, sent, stale_journal })
    }

    /// Closes the program's input and lets it exit: for the time-out, or else for ten seconds.
    pub fn finish(self) {
        Program::finish([self.program]);
    }

    /// Gets an answer from the journal or the program. `read` is told which, and only an answer
    /// that it accepts is kept.
    fn exchange<T>(
        &mut self,
        question: String,
        counter: fn(&mut Counts) -> &mut u64,
        read: impl FnOnce(&mut Self, &Exchange, bool) -> Result<T, String>,
    ) -> Result<T> {
        self.control.check()?;
        let earlier = self.journal.as_ref().and_then(|journal| journal.earlier_answer(&question));
        let (earlier, was_yes) = (earlier.map(String::from), earlier.is_some_and(is_yes));
        // Only the program itself can vouch for a result, as its target may have changed.
        let (is_new, is_from_journal) = (earlier.is_none(), earlier.is_some() && !was_yes);
        let answer = match earlier.filter(|_| is_from_journal) {
            Some(answer) => answer,
            None => {
                *counter(&mut self.sent) += 1;
                self.ask(&question)?
            }
        };
        let exchange = Exchange { question, answer };
        let blame =
            |fault: &str| Error::Oracle(format!("the teacher {fault}\n{}", quoted(&exchange)));
        let value = read(self, &exchange, is_from_journal).map_err(|fault| blame(&fault))?;
        if was_yes && !is_yes(&exchange.answer) {
            self.is_journal_stale = true;
            return Err(blame(STALE));
        }
        if let Some(journal) = self.journal.as_mut().filter(|_| is_new) {
            journal.append(&exchange)?;
        }
        Ok(value)
    }

    fn ask(&mut self, question: &str) -> Result<String> {
        self.program.send([question, "\n"].concat());
        self.program.receive(|| question.into())
    }

    /// A counterexample proves its point's label, so no later answer to `eq` may imply the other.
    fn read_equivalence(
        &mut self,
        hypothesis: &Formula,
        exchange: &Exchange,
        is_from_journal: bool,
    ) -> Result<Option<Point>, String> {
        let verdict =
            protocol::parse_equivalence(&exchange.answer, self.vars).map_err(malformed)?;
        let clash = self.counterexamples.iter().find(|old| match &verdict {
            Some(point) => old.point == *point && old.label == hypothesis.eval(point),
            None => old.label != hypothesis.eval(&old.point),
        });
        if let Some(old) = clash {
            self.is_journal_stale = is_from_journal || old.is_from_journal;
            let fault =
                if self.is_journal_stale { STALE } else { "contradicts its own counterexample" };
            return Err(format!("{fault}\n{}\nand later", old.quoted));
        }
        self.counterexamples.extend(verdict.clone().map(|point| Counterexample {
            label: !hypothesis.eval(&point),
            point,
            quoted: quoted(exchange),
            is_from_journal,
        }));
        Ok(verdict)
    }
}

impl MembershipOracle for ProcessTeacher {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.exchange(
            format!("mq {point}"),
            |sent| &mut sent.membership,
            |_, exchange, _| protocol::parse_membership(&exchange.answer).map_err(malformed),
        )
    }
}

impl EquivalenceOracle for ProcessTeacher {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        if hypothesis.has_threshold() {
            return Err(Error::Invalid(
                "a teacher that is a program cannot be asked about `atleast`".into(),
            ));
        }
        self.exchange(
            format!("eq {hypothesis}"),
            |sent| &mut sent.equivalence,
            |teacher, exchange, is_from_journal| {
                teacher.read_equivalence(hypothesis, exchange, is_from_journal)
            },
        )
    }
}

fn is_yes(answer: &str) -> bool {
    protocol::parse_equivalence(answer, 0) == Ok(None)
}

fn malformed(cause: String) -> String {
    format!("gave a bad answer: {cause}")
}
