//! `shoal render`.
