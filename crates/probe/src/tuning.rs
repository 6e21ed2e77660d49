//! The constants of the method. They were chosen on the programs of `simulation/catalogue.rs`.

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    // The prior over theories.
    /// The chance of one more rule.
    pub(crate) more_rules: f64,
    /// The chance of one more clause in a rule.
    pub(crate) more_clauses: f64,
    /// The odds of a second literal in a clause.
    pub(crate) second_literal: f64,
    /// The odds of each further one.
    pub(crate) more_literals: f64,
    /// The weight of all unused literals in the urn, where each use of a literal has weight 1.
    pub(crate) fresh_literals: f64,
    /// The chance that a literal needs its switch on.
    pub(crate) on_share: f64,
    /// The weights of "is v", "is not v", thresholds and all other sets, for unordered values.
    pub(crate) unordered_shares: [f64; 4],
    /// The same for ordered values.
    pub(crate) ordered_shares: [f64; 4],

    // Flakiness.
    /// The prior chance that a kind shows every time that one of its rules holds.
    pub(crate) steady: f64,
    /// The prior chance that it never shows otherwise.
    pub(crate) no_strays: f64,
    /// If it does, it is expected once in about so many runs.
    pub(crate) stray_odds: usize,
    /// What a repeat that ends as before adds to the cost of an exception, in nats.
    pub(crate) repeat_penalty: f64,
    /// An exception is accepted if the guess would rather pay so many nats than explain it.
    pub(crate) max_price: f64,
    /// So many equal runs show a configuration to be steady.
    pub(crate) steady_repeats: usize,
    /// A steady program is audited after so many runs, then after twice as many more, and so on.
    pub(crate) audit_interval: usize,
    /// An audit looks for isolated exceptions if accepting them would save so many literals.
    pub(crate) spare_literals: usize,
    /// An exception is isolated if so many of its neighbours are none.
    pub(crate) neighbours: usize,
    /// What a miss costs after that, in nats.
    pub(crate) accepted_miss: f64,

    // The sampler.
    pub(crate) chains: usize,
    /// The sweeps of each chain after a run, before it gives members.
    pub(crate) burn_in: usize,
    /// The members that each chain gives, one for each sweep.
    pub(crate) members: usize,
    /// The moves of a sweep, for each rule.
    pub(crate) moves: usize,
    /// A sweep has the moves of so many more rules than there are.
    pub(crate) extra_moves: usize,
    /// The share of moves that rework a whole rule.
    pub(crate) rework: f64,
    /// The share of those that first try to widen a related rule.
    pub(crate) widen: f64,
    /// The share of proposed rules that allow no miss.
    pub(crate) strict_births: f64,
    /// A rule that gains this many nats is never proposed for death.
    pub(crate) sure_rule: f64,
    /// A chain this many nats below the guess starts again from it.
    pub(crate) stuck: f64,
    /// No formula fits if the guess needs more rules than this.
    pub(crate) max_rules: usize,

    // The committee.
    /// So many members must dissent on a run for it to be made.
    pub(crate) dissent: usize,
    /// It must also tell this many bits.
    pub(crate) least_information: f64,
    /// The rounds of 64 candidates that mix a failure with another run.
    pub(crate) rounds: usize,
    /// A failure without a cause is halved until so many halves in a row have passed.
    pub(crate) halvings: usize,
    /// A rule gets its reproducer as soon as this share of the members have it.
    pub(crate) agreement: f64,
    /// A rule must have failed so often, unless the program is promised to be steady.
    pub(crate) least_support: usize,

    // The checks.
    /// The share of doubts that are like a known rule.
    pub(crate) siblings: f64,
    /// The share that are exceptions to one.
    pub(crate) exceptions: f64,
    /// How many times as many of those a rule of one clause gets as a longer rule.
    pub(crate) one_clause_weight: usize,
    /// The same for a rule of one literal, which several longer rules can add up to.
    pub(crate) one_literal_weight: usize,
    /// The share in which two rules cancel.
    pub(crate) cancellations: f64,
    /// The share of new causes that keep to options which the guess names.
    pub(crate) familiar: f64,
    /// The same share of the siblings and exceptions.
    pub(crate) familiar_near: f64,
    /// The chance of one more literal in a new cause.
    pub(crate) longer_cause: f64,
    /// The same while all runs have ended alike. Only a long one can have hidden so far.
    pub(crate) longer_first_cause: f64,
    /// The same if it keeps to familiar options.
    pub(crate) longer_familiar: f64,
    /// The same beside a rule, or in one cell of it.
    pub(crate) longer_sibling: f64,
    /// The same in any other exception.
    pub(crate) longer_exception: f64,
    /// The share of siblings and exceptions that are one cell: a single value of each option.
    pub(crate) cells: f64,
    /// The chance that a cell has the value next to the threshold of an ordered option.
    pub(crate) border: f64,
    /// The chance that the rest of a sibling has the values furthest from their thresholds.
    pub(crate) extreme: f64,
    /// The most doubts that are drawn for one check.
    pub(crate) draws: usize,
    /// The most that are packed into it.
    pub(crate) pool: usize,
    /// Checks end when the next would test a smaller share of all doubts than this.
    pub(crate) least_gain: f64,
    /// So many checks in a row must gain less.
    pub(crate) check_tries: usize,
    /// Coverage comes before the checks that gain less than so many times that.
    pub(crate) early_gain: f64,
    /// That share is divided by this while no run has failed.
    pub(crate) caution_without_failure: f64,
    /// It is divided by this while no run has passed.
    pub(crate) caution_without_pass: f64,
    /// Otherwise it is divided by 1 plus this much for each check that upset a guess.
    pub(crate) caution_per_upset: f64,
    /// Up to so many upsets count.
    pub(crate) max_upsets: usize,
    /// The chance that a run misses a cause that is there, while no run has failed.
    pub(crate) unseen_miss: f64,
    /// The same once a failure has come and gone without a cause being found.
    pub(crate) elusive_miss: f64,
    /// So many failures would have shown their cause by now, if they had one.
    pub(crate) patternless: usize,

    // Coverage.
    /// Every configuration is run if there are at most so many.
    pub(crate) exhaustive: usize,
    /// There, a flaky cause may hide from all runs of one configuration with this chance.
    pub(crate) cell_risk: f64,
    /// Every combination of the options that the rules name is run if there are at most so many.
    pub(crate) named_cells: usize,
    /// So is every one of their switches that should pass, if there are at most so many,
    pub(crate) passing_cells: usize,
    /// and the guess has at least so many rules.
    pub(crate) many_rules: usize,
    /// A guess of up to so many rules gets a pairwise covering array inside each.
    pub(crate) few_rules: usize,
    /// Two options are run with every pair of their values if there are at most so many pairs.
    pub(crate) pair_cells: usize,
    /// Each switch is run alone if there are at most so many.
    pub(crate) alone: usize,
    /// Passes count as rare below this share of all configurations.
    pub(crate) rare_passes: f64,
    /// The most exchanges of two switches that are tried beside a rare pass.
    pub(crate) exchanges: usize,

    // Runs at the same time.
    /// How many runs may be pending for each job, while they follow up the latest outcomes.
    pub(crate) searching_window: f64,
    /// The same for checks and coverage, which seldom depend on those.
    pub(crate) checking_window: f64,
    /// How many outcomes for each job are read before more runs are planned.
    pub(crate) stride: f64,
    /// The beliefs follow the imagined outcomes of the pending runs in at most so many steps.
    pub(crate) imagined_steps: usize,
}

impl Tuning {
    /// A sweep takes time in proportion to the literals, so a large space gets fewer and shorter ones.
    pub(crate) fn for_literals(self, literals: usize) -> Self {
        match literals {
            ..1500 => self,
            1500..4000 => Self { burn_in: 1, members: 5, moves: 2, extra_moves: 1, ..self },
            4000..12_000 => Self { chains: 3, burn_in: 0, moves: 2, extra_moves: 1, ..self },
            _ => Self { chains: 2, burn_in: 0, moves: 2, extra_moves: 0, ..self },
        }
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            more_rules: 0.7,
            more_clauses: 0.65,
            second_literal: 0.15,
            more_literals: 0.7,
            fresh_literals: 8.0,
            on_share: 0.65,
            unordered_shares: [0.6, 0.2, 0.0, 0.2],
            ordered_shares: [0.15, 0.05, 0.7, 0.1],
            steady: 0.8,
            no_strays: 0.9,
            stray_odds: 30,
            repeat_penalty: 2.0,
            max_price: 400.0,
            steady_repeats: 5,
            audit_interval: 5,
            spare_literals: 4,
            neighbours: 8,
            accepted_miss: 1.0,
            chains: 4,
            burn_in: 2,
            members: 6,
            moves: 3,
            extra_moves: 3,
            rework: 0.05,
            widen: 0.6,
            strict_births: 0.7,
            sure_rule: 20.0,
            stuck: 15.0,
            max_rules: 64,
            dissent: 2,
            least_information: 0.01,
            rounds: 2,
            halvings: 30,
            agreement: 0.85,
            least_support: 3,
            siblings: 0.16,
            exceptions: 0.19,
            one_clause_weight: 4,
            one_literal_weight: 16,
            cancellations: 0.02,
            familiar: 0.15,
            familiar_near: 0.35,
            longer_cause: 0.6,
            longer_first_cause: 0.75,
            longer_familiar: 0.8,
            longer_sibling: 0.4,
            longer_exception: 0.7,
            cells: 0.5,
            border: 0.7,
            extreme: 0.7,
            draws: 4000,
            pool: 300,
            least_gain: 0.0004,
            check_tries: 2,
            early_gain: 4.0,
            caution_without_failure: 1.3,
            caution_without_pass: 6.0,
            caution_per_upset: 0.5,
            max_upsets: 6,
            unseen_miss: 0.5,
            elusive_miss: 0.9,
            patternless: 12,
            exhaustive: 64,
            cell_risk: 0.05,
            named_cells: 64,
            passing_cells: 128,
            many_rules: 4,
            few_rules: 1,
            pair_cells: 128,
            alone: 40,
            rare_passes: 0.1,
            exchanges: 48,

            searching_window: 1.5,
            checking_window: 3.0,
            stride: 0.25,
            imagined_steps: 3,
        }
    }
}
