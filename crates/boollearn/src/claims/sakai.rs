//! The claims of Sakai, Takimoto and Maruoka (1995).

use harness::Claim;

pub(crate) fn all() -> Vec<Claim> {
    Vec::new()
}
