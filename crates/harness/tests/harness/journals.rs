use std::fs;

use harness::{Bound, Claim, Experiment, Registry, Results, Shard};
use rand::RngExt;
use xxhash_rust::xxh3::xxh3_64;

use crate::toys::{EXACT, finished, read, registry, rows, run_in};

const FIRST_JOURNAL: &str = "shard-0-of-1.run-1.journal";
const FIXTURE: &[u8] = include_bytes!("../fixtures/format-1.journal");

/// Where each frame begins, and where the last ends.
fn frame_starts(journal: &[u8]) -> Vec<usize> {
    let next =
        |&at: &usize| Some(at + 8 + u32::from_le_bytes(*journal[at..].first_chunk()?) as usize);
    std::iter::successors(Some("boollearn journal\n".len() + 4), next).collect()
}

fn mend_checksums(bytes: &mut [u8], starts: &[usize]) {
    for frame in starts.windows(2) {
        let checksum = xxh3_64(&bytes[frame[0] + 8..frame[1]]) as u32;
        bytes[frame[0] + 4..frame[0] + 8].copy_from_slice(&checksum.to_le_bytes());
    }
}

fn finished_in(bytes: &[u8]) -> Option<u64> {
    Results::from_journal(bytes).unwrap().map(|results| results.finished())
}

#[test]
fn the_journal_of_each_format_opens() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("old.journal"), FIXTURE).unwrap();
    harness::report(directory.path()).unwrap();
    assert!(
        read(&directory, "trials.csv").lines().eq(include_str!("../fixtures/format-1.csv").lines())
    );
}

#[test]
fn a_journal_cut_anywhere_keeps_every_whole_record() {
    let starts = frame_starts(FIXTURE);
    for length in 0..=FIXTURE.len() {
        let whole_frames = starts[1..].iter().filter(|&&end| end <= length).count() as u64;
        assert_eq!(finished_in(&FIXTURE[..length]), whole_frames.checked_sub(1), "{length}");
    }
}

#[test]
fn damage_costs_only_the_record_that_it_hits() {
    let (starts, all) = (frame_starts(FIXTURE), finished_in(FIXTURE).unwrap());
    for at in starts[2] + 4..starts[3] {
        let mut bytes = FIXTURE.to_vec();
        bytes[at] ^= 0x10;
        let results = Results::from_journal(&bytes).unwrap().unwrap();
        assert_eq!((results.finished(), results.notes().len()), (all - 1, 1));
    }
    assert_eq!(finished_in(&[FIXTURE, &[0; 4096]].concat()), Some(all));
}

/// The checksums are mended after each change, so that the decoder meets it.
#[test]
fn no_bytes_make_the_reader_panic_or_invent_trials() {
    let (starts, all) = (frame_starts(FIXTURE), finished_in(FIXTURE).unwrap());
    let rng = &mut oracles::stream(1, &["journal"]);
    let mut opened = 0;
    for _ in 0..3000 {
        let mut bytes = FIXTURE.to_vec();
        for _ in 0..rng.random_range(1..4) {
            bytes[rng.random_range(0..FIXTURE.len())] = rng.random();
        }
        mend_checksums(&mut bytes, &starts);
        if let Ok(Some(results)) = Results::from_journal(&bytes) {
            assert!(results.finished() <= all);
            opened += 1;
        }
    }
    assert!(opened > 300, "{opened}");
}

#[test]
fn a_run_after_a_torn_one_does_only_the_rest() {
    let directory = finished(EXACT);
    let (expected, path) = (rows(&directory), directory.path().join(FIRST_JOURNAL));
    let journal = fs::read(&path).unwrap();
    let starts = frame_starts(&journal);
    for (length, lost) in
        [(journal.len(), 0), (journal.len() - 1, 1), (starts[31] + 3, 50), (9, 80)]
    {
        fs::remove_file(directory.path().join("shard-0-of-1.run-2.journal")).ok();
        fs::write(&path, &journal[..length]).unwrap();
        assert_eq!(run_in(directory.path(), EXACT, Shard::WHOLE).unwrap(), lost);
        assert_eq!(rows(&directory), expected);
    }
}

#[test]
fn other_results_are_never_mixed_in_or_overwritten() {
    let directory = finished(EXACT);
    let files = || fs::read_dir(directory.path()).unwrap().count();
    let (before, refusal) = (files(), |spec: &str| {
        run_in(directory.path(), spec, "1/2".parse().unwrap()).unwrap_err().to_string()
    });
    for other in [
        format!("seed = 2\n{EXACT}"),
        format!("{EXACT}trials = 21"),
        format!("{EXACT}params.toy.queries = 1"),
    ] {
        assert!(refusal(&other).contains("holds the trials of another spec"));
    }
    assert_eq!(files(), before);
    let respelt = format!("# A comment\nseed = 1\n{EXACT}lies = [0]");
    assert_eq!(run_in(directory.path(), &respelt, Shard::WHOLE).unwrap(), 0);

    fs::write(directory.path().join("stray.journal"), FIXTURE).unwrap();
    assert!(
        harness::report(directory.path()).unwrap_err().to_string().contains("stray.journal holds")
    );
    fs::remove_file(directory.path().join("stray.journal")).unwrap();
    for journal in [FIRST_JOURNAL, "shard-0-of-1.run-2.journal"] {
        fs::remove_file(directory.path().join(journal)).unwrap();
    }
    assert!(refusal(EXACT).contains("trials.csv exists with no journal"));
}

#[test]
fn a_second_run_of_one_shard_is_refused_while_the_first_lasts() {
    let directory = tempfile::tempdir().unwrap();
    let experiment = Experiment::from_spec(EXACT, &registry()).unwrap();
    let first = experiment.start(directory.path(), Shard::WHOLE).unwrap();
    assert!(
        run_in(directory.path(), EXACT, Shard::WHOLE)
            .unwrap_err()
            .to_string()
            .contains("another run")
    );
    first.finish(|| ()).unwrap();
    assert_eq!(run_in(directory.path(), EXACT, Shard::WHOLE).unwrap(), 0);
}

#[test]
fn another_builds_trials_are_kept_only_if_a_sample_repeats() {
    let spec = "[[claims]]\nclaims = 'die'\ntrials = 3";
    let directory = finished(spec);
    let path = directory.path().join(FIRST_JOURNAL);
    let mut journal = fs::read(&path).unwrap();
    let starts = frame_starts(&journal);
    // The header begins with the version and its length; then come the bytes of the build.
    journal[starts[0] + 8 + env!("CARGO_PKG_VERSION").len() + 3] ^= 1;
    mend_checksums(&mut journal, &starts);
    fs::write(&path, journal).unwrap();

    let same = Experiment::from_spec(spec, &registry()).unwrap();
    assert!(same.start(directory.path(), Shard::WHOLE).unwrap().follows_another_build());
    let loaded = || vec![Claim::mean("die", Bound::AtMost(3.0), |_| Ok(Some(7.0)))];
    let edited = Experiment::from_spec(spec, &Registry::default().claims(loaded)).unwrap();
    let refusal = edited.start(directory.path(), Shard::WHOLE).err().unwrap();
    assert!(refusal.to_string().contains("die behaved differently"));
}
