//! Epidemic study files and their sweeps.
