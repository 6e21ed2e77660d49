//! Tests that cross crates or run the command. They are one program, to link once.

mod circuits;
mod docs;
mod exact;
mod experiment;
mod fit;
mod imports;
mod infer;
mod layering;
mod predict;
mod probe;
mod processes;
mod released;
mod support;
