//! Runs seeded, resumable experiments on learners and writes their report.
