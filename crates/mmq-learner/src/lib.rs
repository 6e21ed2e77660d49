//! Exact learning of DNF from equivalence queries and a membership oracle that lies.

pub mod adaptive;
pub mod angluin;
pub mod general;
pub mod warm_up;
