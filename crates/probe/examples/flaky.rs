//! Probes a closure that stands for a flaky build, and prints each cause as it is found.

use std::convert::Infallible;
use std::error::Error;

use oracles::{Control, stream};
use probe::{Configuration, Event, Outcome, Settings, Space, probe};
use rand::RngExt;

fn main() -> Result<(), Box<dyn Error>> {
    let features = (1..=20).fold(Space::builder(), |space, n| space.switch(format!("feature{n}")));
    let space = features.ordered("opt", 0..=3).switch("lto").never("lto & opt=0").build()?;

    let mut luck = stream(7, &["flakes"]);
    let build = |chosen: &Configuration| {
        let races = chosen.has("feature8") && !chosen.has("feature15");
        Ok::<_, Infallible>(if chosen.has("lto") && chosen.value("opt") >= "2" {
            Outcome::failure("the linker ran out of memory")
        } else if races && luck.random_bool(0.4) {
            Outcome::failure("a test timed out")
        } else {
            Outcome::pass()
        })
    };
    let control = Control::default().on_progress(|event| {
        if let Event::Reduced { message, when, .. } = event {
            eprintln!("so far: {message}, when {when}");
        }
    });
    let report = probe(&space, build, &Settings::default(), &control)?;

    println!("{} ({}, after {} runs)", report.formula, report.status, report.runs);
    for kind in &report.kinds {
        println!("{}: {:.0}% of the time, as with {}", kind.message, 100.0 * kind.rate, kind.fails);
    }
    Ok(())
}
