//! Reads CSV, TSV, xlsx, ARFF and PLA as named Boolean columns, and saves fitted rules.
