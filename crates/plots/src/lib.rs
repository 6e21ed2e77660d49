//! Small line and point plots as SVG, to stand alone or inside a page. All text is escaped.
//!
//! ```
//! use plots::{Axis, Mark, Plot, Scale, Series, Style, format};
//!
//! let share = |title| Axis::new(title, Scale::Between(0.0, 1.0)).labelled(format::percent);
//! let bins = [Mark::new(0.1, 0.15).within(0.1, 0.2), Mark::new(0.8, 0.7).within(0.6, 0.8)];
//! let plot = Plot::new("Calibration", share("predicted"), share("observed"))
//!     .with(Series::new("the model", Style::Whiskers(0), bins))
//!     .with(Series::new("perfect", Style::Guide, [Mark::new(0.0, 0.0), Mark::new(1.0, 1.0)]));
//! assert!(plot.svg().is_some_and(|svg| svg.contains("100%")));
//! ```

mod drawing;
pub mod format;
mod pen;
mod plot;
mod ruler;

pub use plot::{Axis, Mark, Plot, Scale, Series, Style};
