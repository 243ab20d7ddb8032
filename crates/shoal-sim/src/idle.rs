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

/// While `holds`, none of `keys` has an effect.
pub(crate) struct Dependency<'a> {
    pub(crate) holds: bool,
    pub(crate) keys: &'a [&'a str],
    pub(crate) reason: &'static str,
    pub(crate) remedy: &'static str,
}

/// The first of `dependencies` that leaves `key` with no effect.
pub(crate) fn first(key: &str, dependencies: &[Dependency<'_>]) -> Option<Idle> {
    let found = dependencies
        .iter()
        .find(|dependency| dependency.holds && dependency.keys.contains(&key))?;
    Some(Idle {
        reason: found.reason,
        remedy: found.remedy,
    })
}

/// Each line is `condition => [keys], reason, remedy;`.
macro_rules! idle_when {
    ($key:expr; $($holds:expr => [$($idle:ident),*], $reason:literal, $remedy:literal;)*) => {
        crate::idle::first($key, &[$(crate::idle::Dependency {
            holds: $holds,
            keys: &[$(stringify!($idle)),*],
            reason: $reason,
            remedy: $remedy,
        }),*])
    };
}
pub(crate) use idle_when;
