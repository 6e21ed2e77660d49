//! Which crate may depend on which.
