//! Progress on standard error. It shows only on a terminal, and is wiped when dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for `total` trials, of which earlier runs did `done`.
pub(crate) fn trials(done: u64, total: u64) -> ProgressBar {
    let template = "{bar:20} {human_pos} of {human_len} trials, {elapsed} so far, about {eta} left";
    styled(ProgressBar::new(total).with_position(done), template)
}

/// A line for work of unknown length.
pub(crate) fn line() -> ProgressBar {
    styled(ProgressBar::new_spinner(), "{spinner} {elapsed} {wide_msg}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are constants");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        // Steps done before the start must not count towards the speed.
        bar.tick();
        bar.reset_eta();
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
