//! Sakai, Takimoto and Maruoka's definitions, lemmas and algorithm, and the certificate.

mod certificate;
mod figure_1;
mod lemmas;
