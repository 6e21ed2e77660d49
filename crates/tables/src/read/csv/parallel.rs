//! Threads take turns to read a block, parse it, and join the results in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::part::{Layout, Part};
use super::records::whole_rows;
use super::sample::Sample;
use crate::error::Result;
use crate::limits::{self, MAX_ROW_BYTES};
use crate::read::blocks::{BLOCK_BYTES, Blocks};

/// A block has room for this many rows of flags, so that a wide table fills its words.
const ROWS_IN_A_BLOCK: usize = 128;

/// The rows so far, and the blocks that were parsed before their turn.
struct Joiner {
    whole: Result<Part>,
    sample: Sample,
    joined: usize,
    waiting: BTreeMap<usize, Result<Part>>,
    spare: Vec<Part>,
}

impl Joiner {
    fn add(&mut self, number: usize, part: Result<Part>) {
        self.waiting.insert(number, part);
        while let Ok(whole) = &mut self.whole
            && let Some(part) = self.waiting.remove(&self.joined)
        {
            self.joined += 1;
            let joined = part.map_err(|error| error.below(whole.lines)).and_then(|mut part| {
                let rows = whole.rows + part.rows;
                limits::check_size(
                    rows,
                    whole.columns.iter().map(|cells| cells.bytes_at(rows)).sum(),
                )?;
                self.sample.append(whole, &mut part);
                self.spare.push(part);
                Ok(())
            });
            if let Err(error) = joined {
                self.whole = Err(error);
            }
        }
    }
}

/// The rows, or a sample of them that takes at most `most_bytes`, and the number that there are.
pub(super) fn read_rest(
    first: Part,
    blocks: Blocks,
    layout: &Layout,
    most_bytes: u64,
) -> Result<(Part, usize)> {
    const POISONED: &str = "another thread panicked";
    let size = (2 * layout.plans.len() * ROWS_IN_A_BLOCK).clamp(BLOCK_BYTES, MAX_ROW_BYTES);
    let reader = Mutex::new((blocks, 0));
    let joiner = Mutex::new(Joiner {
        sample: Sample::new(most_bytes, &first),
        whole: Ok(first),
        joined: 0,
        waiting: BTreeMap::new(),
        spare: Vec::new(),
    });
    let failed = AtomicBool::new(false);
    (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
        let (mut block, mut spare) = (Vec::new(), None);
        while !failed.load(Ordering::Relaxed) {
            let (number, read) = {
                let (blocks, count) = &mut *reader.lock().expect(POISONED);
                if blocks.is_done() {
                    return;
                }
                *count += 1;
                (
                    *count - 1,
                    blocks.next(&mut block, size, |bytes| whole_rows(bytes, layout.delimiter)),
                )
            };
            let mut part = spare.take().unwrap_or_else(|| Part::new(layout));
            let part = read.and_then(|()| part.read(&block, layout)).map(|()| part);
            let unreadable = part.is_err();
            let mut joiner = joiner.lock().expect(POISONED);
            joiner.add(number, part);
            spare = joiner.spare.pop();
            failed.fetch_or(unreadable || joiner.whole.is_err(), Ordering::Relaxed);
        }
    });
    let Joiner { whole, sample, .. } = joiner.into_inner().expect(POISONED);
    Ok((whole?, sample.seen))
}
