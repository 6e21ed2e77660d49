//! The claims of Angluin (1994).

use harness::Claim;

pub(crate) fn all() -> Vec<Claim> {
    Vec::new()
}
