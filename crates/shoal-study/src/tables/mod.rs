//! Vote, count and run tables, read as people really save them.
