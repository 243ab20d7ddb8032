//! `shoal epidemic`.
