//! The options, their values and the constraints on them. Every configuration is made here.

mod builder;
mod configuration;
mod constraint;
mod factor;
mod region;
mod valid;

pub use builder::{
    MAX_CONSTRAINT_SIZE, MAX_OPTIONS, MAX_VALUES, MAX_VARIABLES, SpaceBuilder, SpaceError,
};
pub use configuration::Configuration;
pub(crate) use factor::{Factor, Scale, pick_value};
pub(crate) use region::Region;
pub use valid::Space;
pub(crate) use valid::{Changes, distance};
