//! News from a probe that is under way.

/// What a probe tells the listeners of its [`Control`](oracles::Control).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Another batch of runs has ended.
    Progress {
        /// The runs so far.
        runs: usize,
        /// How many causes the guess has.
        causes: usize,
    },
    /// A cause has got its reproducer. Later runs may still refine it.
    Reduced {
        /// The message of the failure.
        message: String,
        /// The cause in plain words.
        when: String,
        /// The reproducer's command line.
        command: String,
    },
    /// So many runs were read from a journal.
    Resumed(usize),
    /// The program no longer does what its journal says, so those runs are set aside.
    ProgramChanged,
}
