//! The screens, driven by their labels.
