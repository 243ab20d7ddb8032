//! Internal to Shoal: the analysis of a study and its renderers.
