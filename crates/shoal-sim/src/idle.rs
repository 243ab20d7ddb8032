//! Settings that have no effect, given the others.

/// Why a setting changes nothing, whatever its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Idle {
    /// A clause, such as "there is no predator".
    pub reason: &'static str,
    /// What to set for it to take effect, such as "predator = true".
    pub remedy: &'static str,
}

/// The first line that leaves `key` with no effect. Each is `condition => [keys], reason, remedy;`.
macro_rules! idle_when {
    ($key:expr; $($holds:expr => [$($idle:ident),*], $reason:literal, $remedy:literal;)*) => {
        $(if $holds && matches!($key, $(stringify!($idle))|*) {
            Some(Idle { reason: $reason, remedy: $remedy })
        } else)* { None }
    };
}
pub(crate) use idle_when;
