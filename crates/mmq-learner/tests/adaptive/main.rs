//! `adaptive` and `general`: right whatever the teacher does, and at what cost.

mod costs;
mod exactness;
mod general;
mod trial;
