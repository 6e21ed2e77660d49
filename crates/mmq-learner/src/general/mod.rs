//! A learner of any DNF under lies.
