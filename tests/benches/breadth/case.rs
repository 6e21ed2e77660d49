//! One thing to time, and how it is timed.

use std::fs;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub(crate) const BOOLLEARN: &str = env!("CARGO_BIN_EXE_workspace-tests");

/// Quick work is repeated for this long.
const REPEAT_FOR: Duration = Duration::from_millis(200);

pub(crate) struct Cost {
    pub(crate) seconds: f64,
    pub(crate) peak_bytes: u64,
}

type AtSize<T> = Box<dyn Fn(usize) -> Result<T>>;

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) small: usize,
    pub(crate) usual: usize,
    pub(crate) unit: &'static str,
    /// Writes the files that the case needs, outside the process that is measured.
    pub(crate) prepare: AtSize<()>,
    measure: AtSize<Cost>,
}

/// A small size, a usual one, and what they count.
pub(crate) type Sizes = (usize, usize, &'static str);

impl Case {
    /// A case whose `work` makes its input and then calls [`timed`]. Its peak includes the input.
    pub(crate) fn in_crate(
        name: &str,
        sizes: Sizes,
        work: impl Fn(usize) -> Result<f64> + 'static,
    ) -> Self {
        Self::new(format!("crate: {name}"), sizes, move |size| {
            Ok(Cost { seconds: work(size)?, peak_bytes: own_peak()? })
        })
    }

    /// A case that runs the command with the words of `line`. It must succeed.
    pub(crate) fn command(
        name: &str,
        sizes: Sizes,
        line: impl Fn(usize) -> String + 'static,
    ) -> Self {
        Self::new(format!("command: {name}"), sizes, move |size| {
            let line = line(size);
            let seconds = timed(|| run(&line))?;
            Ok(Cost { seconds, peak_bytes: peak_of_children()? })
        })
    }

    /// The case of this name in `package.py`, which times itself on the `input`.
    pub(crate) fn python(
        name: &'static str,
        sizes: Sizes,
        input: impl Fn(usize) -> String + 'static,
    ) -> Self {
        Self::new(format!("python: {name}"), sizes, move |size| {
            let script = include_str!("package.py");
            let output =
                Command::new("python3").args(["-c", script, name, &input(size)]).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let seconds = String::from_utf8(output.stdout)?.trim().parse()?;
            Ok(Cost { seconds, peak_bytes: peak_of_children()? })
        })
    }

    fn new(name: String, sizes: Sizes, measure: impl Fn(usize) -> Result<Cost> + 'static) -> Self {
        let (small, usual, unit) = sizes;
        Self { name, small, usual, unit, prepare: Box::new(|_| Ok(())), measure: Box::new(measure) }
    }

    pub(crate) fn after(self, prepare: impl Fn(usize) -> Result<()> + 'static) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub(crate) fn sizes(&self) -> [usize; 3] {
        [self.small, self.usual, 10 * self.usual]
    }

    pub(crate) fn measure(&self, size: usize) -> Result<Cost> {
        (self.measure)(size)
    }
}

/// The median seconds that `work` takes.
pub(crate) fn timed<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while start.elapsed() < REPEAT_FOR && times.len() < 1000 {
        let begun = Instant::now();
        let result = black_box(work()?);
        times.push(begun.elapsed());
        drop(result);
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64())
}

/// Runs the command. The word `SCRATCH` stands for a path at which nothing exists yet.
pub(crate) fn run(line: &str) -> Result<()> {
    let scratch = tempfile::tempdir_in(".")?;
    let words = shlex::split(line).context("a quote is not closed")?;
    let words = words.into_iter().map(|word| match &*word {
        "SCRATCH" => scratch.path().join("new"),
        _ => word.into(),
    });
    let output = Command::new(BOOLLEARN).args(words).stdout(Stdio::null()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

#[cfg(target_os = "linux")]
fn peak_of_children() -> Result<u64> {
    use nix::sys::resource::{UsageWho, getrusage};

    Ok(1024 * u64::try_from(getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss())?)
}

#[cfg(not(target_os = "linux"))]
fn peak_of_children() -> Result<u64> {
    anyhow::bail!("peak memory needs Linux")
}

/// `getrusage` would also count the memory of the parent that started this process.
fn own_peak() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status").context("peak memory needs Linux")?;
    let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
    Ok(1024 * kilobytes.context("the kernel gives no peak")?.parse::<u64>()?)
}
