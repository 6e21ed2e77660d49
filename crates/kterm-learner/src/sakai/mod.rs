//! Algorithm LEARN of Sakai, Takimoto and Maruoka, and the objects of its analysis.
