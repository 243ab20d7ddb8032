//! `shoal simulate`.
