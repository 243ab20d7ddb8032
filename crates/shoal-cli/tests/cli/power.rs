//! `shoal power`.
