//! Angluin's section 3.
