//! `shoal report`.
