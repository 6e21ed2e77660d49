//! The learner's tuned constants.

pub(crate) struct Tuning {
    /// The chance that noise spoils an answer on which a repair rests.
    pub(crate) answer_risk: f64,
    /// The chance that noise makes a right hypothesis look wrong at a point.
    pub(crate) verdict_risk: f64,
    /// Votes are never longer than this rate of noise needs.
    pub(crate) max_noise_rate: f64,
    /// So many surprises are asked about again, to notice noise. Later only the rare ones are.
    pub(crate) surprises_repeated: u32,
    /// A surprise is rare if so many tests passed before it.
    pub(crate) rare_after: usize,
    /// The queries that a node must pass before it is reused.
    pub(crate) checks: usize,
    /// The new nodes of one repair whose other child is examined too.
    pub(crate) siblings: usize,
    /// A change is offered to other edges until so many refuse it.
    pub(crate) refusals: usize,
    /// The fewest tests that settle the known variables.
    pub(crate) least_patience: usize,
    /// The last tests, for each node and variable.
    pub(crate) final_tests: usize,
    /// As `final_tests`, before an equivalence query.
    pub(crate) tests_before_asking: usize,
    /// The tests of a box that has shown only one value, or nearly.
    pub(crate) needle_tests: usize,
    /// The nodes that sifting may visit for each query.
    pub(crate) sifting_per_query: u64,
    /// The words of the log that are evaluated after a repair, times the size of the diagram.
    pub(crate) replay_work: usize,
    /// The neighbours of a new error that are tried before it is put aside as a possible lie.
    pub(crate) first_neighbours: usize,
    /// A node goes once so many more answers speak against it than for it.
    pub(crate) opposition: usize,
    /// Points are overruled without other evidence if that saves so many more nodes.
    pub(crate) least_saving: usize,
    /// The learner gives up after so many repairs in a row that needed no query.
    pub(crate) max_idle_repairs: u32,
    /// A certificate is given up after this many times its size in "don't know".
    pub(crate) max_unanswered_per_point: u64,
    /// The queries of each output's first turn.
    pub(crate) first_turn: u64,
    /// With a teacher, the queries before the proved learner first has a turn.
    pub(crate) turn_before_fallback: u64,
    /// A batch is at most this share of the tests before it, since the first error ends them.
    batch_one_in: u64,
    largest_batch: u64,
}

pub(crate) const TUNING: Tuning = Tuning {
    answer_risk: 0.006,
    verdict_risk: 0.0001,
    max_noise_rate: 0.4,
    surprises_repeated: 16,
    rare_after: 8,
    checks: 6,
    siblings: 16,
    refusals: 2,
    least_patience: 8,
    final_tests: 10,
    tests_before_asking: 2,
    needle_tests: 5000,
    sifting_per_query: 1500,
    replay_work: 100_000,
    first_neighbours: 6,
    opposition: 6,
    least_saving: 3,
    max_idle_repairs: 2000,
    max_unanswered_per_point: 100,
    first_turn: 2000,
    turn_before_fallback: 1 << 17,
    batch_one_in: 8,
    largest_batch: 256,
};

impl Tuning {
    /// The size of the next batch of tests.
    pub(crate) fn batch_after(&self, passed: u64) -> u64 {
        (passed / self.batch_one_in).clamp(1, self.largest_batch)
    }
}
