//! Learns which options make a program fail, even when it is flaky.
