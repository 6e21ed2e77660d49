//! The shortest accurate rule for a table.
