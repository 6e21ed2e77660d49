//! Angluin's section 4.
