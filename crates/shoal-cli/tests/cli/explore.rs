//! `shoal explore`.
