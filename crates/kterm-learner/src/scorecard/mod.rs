//! Scorecards: integer points on terms, and a threshold.
