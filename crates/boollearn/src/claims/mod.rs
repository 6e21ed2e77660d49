//! The papers' claims about rates, as trials that a study can run.

pub(crate) mod angluin;
pub(crate) mod sakai;
