//! Statistics for choice, rating and paired-comparison experiments.
