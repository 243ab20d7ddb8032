//! Internal to Shoal: the window.
