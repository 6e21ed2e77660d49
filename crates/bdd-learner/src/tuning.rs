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
    /// Tests are added to those, so many for each that an error has lately taken.
    pub(crate) patience_per_wait: f64,
    /// The most that are added for each node.
    pub(crate) patience_per_node: f64,
    /// The share of that which lasts when they all pass.
    pub(crate) patience_memory: f64,
    /// A way of testing is judged as if it had had so many errors more, at the mean rate.
    pub(crate) bandit_prior: f64,
    /// Its weight is this power of its rate of errors.
    pub(crate) bandit_greed: i32,
    /// The share of its record that outlasts an error.
    pub(crate) bandit_memory: f64,
    /// The last tests, for each node and variable.
    pub(crate) final_tests: usize,
    /// More of them, for each test in the longest wait for an error.
    pub(crate) final_tests_per_wait: usize,
    /// Those of them that come before the last pruning, or before an equivalence query.
    pub(crate) first_tests: usize,
    /// The most draws for each test that is new, in each scope.
    pub(crate) draws_per_test: [usize; 2],
    /// The first weight of all sparse backgrounds together, where the uniform one has 1.
    pub(crate) sparse_weight: f64,
    /// The first weights of a test's sites: nowhere, any, last, recent and deep.
    pub(crate) site_weights: [f64; 5],
    /// How much likelier a path to the site is to follow the background than to leave it.
    pub(crate) inertias: [u32; 2],
    /// The last errors, around which tests are drawn.
    pub(crate) errors_kept: usize,
    /// The nodes below an edge among which a test's rival is chosen.
    pub(crate) rivals: usize,
    /// The share of tests in which one more known variable is inverted.
    pub(crate) stray_tests: f64,
    /// The most words of an edge's answers that are held against a rival.
    pub(crate) unrefuted_words: usize,
    /// The words of the log on which lookalikes are compared.
    pub(crate) lookalike_words: usize,
    /// The most neighbouring variables that are sifted together.
    pub(crate) widest_run: usize,
    /// The order is shaken until so many shakes in a row have failed.
    pub(crate) failed_shakes: usize,
    /// The share of shakes that take the whole order.
    pub(crate) whole_shakes: f64,
    /// An answer is doubted when so many variables in a row prove to be needed for it.
    pub(crate) suspicious_streak: usize,
    /// Unless it has been believed again so often.
    pub(crate) max_appeals: usize,
    /// A row is set aside after so many repairs.
    pub(crate) max_repairs_of_a_row: u32,
    /// The nodes that overruling an answer must save, for each time that it was believed again.
    pub(crate) saving_per_appeal: usize,
    /// The most unknown variables that are inverted to make neighbours.
    pub(crate) unknown_neighbours: usize,
    /// Under noise, a node that no more answers need has them asked again.
    pub(crate) flipped_backers: usize,
    /// A node stays once so many new answers have spoken for it.
    pub(crate) support: usize,
    /// A region is taken to have no new point after so many draws that were not.
    pub(crate) stale_draws: usize,
    /// The tests of a box that has shown only one value, or nearly.
    pub(crate) needle_tests: usize,
    /// A hypothesis is nearly constant if one value has less than this share of all points.
    pub(crate) needle_share: f64,
    /// The nodes that sifting may visit for each query.
    sifting_per_query: u64,
    /// The words of the log that are evaluated after a repair, times the size of the diagram.
    replay_work: usize,
    /// The neighbours of a new error that are tried before it is put aside as a possible lie.
    pub(crate) first_neighbours: usize,
    /// A node goes once so many more answers speak against it than for it.
    pub(crate) opposition: usize,
    /// Points are overruled without other evidence if that saves so many more nodes.
    pub(crate) least_saving: usize,
    /// Or, until the end, only once the known variables have so many points for each lie.
    pub(crate) points_per_lie: f64,
    /// The learner gives up after so many repairs in a row that needed no query.
    pub(crate) max_idle_repairs: u32,
    /// It gives up too after so many counterexamples that it had set aside.
    pub(crate) max_relapses: u32,
    /// The chance that noise makes a right hypothesis fail somewhere in a certificate's sample.
    pub(crate) sample_risk: f64,
    /// The queries of each output's first turn.
    pub(crate) first_turn: u64,
    /// With a teacher, the queries before the proved learner first has a turn.
    pub(crate) turn_before_fallback: u64,
    /// A batch is at most this share of the tests before it, since the first error ends them.
    batch_one_in: u64,
    largest_batch: u64,
}

pub(crate) const TUNING: Tuning = Tuning {
    answer_risk: 0.01,
    verdict_risk: 0.0001,
    max_noise_rate: 0.4,
    surprises_repeated: 16,
    rare_after: 8,
    checks: 6,
    siblings: 16,
    refusals: 4,
    least_patience: 8,
    patience_per_wait: 4.0,
    patience_per_node: 0.25,
    patience_memory: 0.9,
    bandit_prior: 1.0,
    bandit_greed: 2,
    bandit_memory: 0.95,
    final_tests: 8,
    final_tests_per_wait: 3,
    first_tests: 2,
    draws_per_test: [2, 8],
    sparse_weight: 1.5,
    site_weights: [0.25, 2.0, 1.0, 1.0, 0.5],
    inertias: [1, 8],
    errors_kept: 8,
    rivals: 64,
    stray_tests: 0.1,
    unrefuted_words: 16,
    lookalike_words: 4,
    widest_run: 3,
    failed_shakes: 8,
    whole_shakes: 0.1,
    suspicious_streak: 3,
    max_appeals: 3,
    max_repairs_of_a_row: 16,
    saving_per_appeal: 2,
    unknown_neighbours: 16,
    flipped_backers: 3,
    support: 3,
    stale_draws: 24,
    needle_tests: 5000,
    needle_share: 1e-9,
    sifting_per_query: 1500,
    replay_work: 100_000,
    first_neighbours: 6,
    opposition: 6,
    least_saving: 2,
    points_per_lie: 64.0,
    max_idle_repairs: 2000,
    max_relapses: 64,
    sample_risk: 0.05,
    first_turn: 2000,
    turn_before_fallback: 1 << 17,
    batch_one_in: 8,
    largest_batch: 256,
};

impl Tuning {
    /// Whether a diagram is reordered once its known variables are settled.
    pub(crate) fn has_grown(&self, before: usize, now: usize) -> bool {
        now > before + before / 32
    }

    /// Whether it is reordered even before that.
    pub(crate) fn has_burst(&self, before: usize, now: usize) -> bool {
        now > before + before / 2 + 16
    }

    /// The nodes that sifting may have visited after so many queries.
    pub(crate) fn sifting_allowed(&self, queries: u64) -> u64 {
        (queries + 1000).saturating_mul(self.sifting_per_query)
    }

    /// Pruning compares every two nodes, so a large diagram must wait longer.
    pub(crate) fn queries_between_prunings(&self, size: usize) -> u64 {
        (16 + size + size * size / 200) as u64
    }

    /// As [`replay_words`](Self::replay_words), for pruning.
    pub(crate) fn pruning_words(&self, size: usize) -> usize {
        32 * self.replay_words(size)
    }

    /// The words at the end of the log that are consulted in a repair of a diagram of `size` nodes.
    pub(crate) fn replay_words(&self, size: usize) -> usize {
        self.replay_work / (size + 1) + 1
    }

    /// The size of the next batch of tests.
    pub(crate) fn batch_after(&self, passed: u64) -> u64 {
        (passed / self.batch_one_in).clamp(1, self.largest_batch)
    }
}
