//! `shoal reproduce`.
