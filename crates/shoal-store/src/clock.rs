//! The computer's date and time, which may be wrong.

use std::time::{Duration, SystemTime};

use chrono::{DateTime, Datelike, FixedOffset, Local, SubsecRound};
use shoal_base::Problem;

/// A moment, with the lab's offset from UTC.
pub type Time = DateTime<FixedOffset>;

/// No version of Shoal is older.
const EARLIEST_YEAR: i32 = 2025;

/// To the millisecond.
pub fn now() -> Time {
    local(SystemTime::now())
}

/// Of so many milliseconds since 1970.
pub fn from_milliseconds(milliseconds: i64) -> Option<Time> {
    let time = DateTime::from_timestamp_millis(milliseconds)?;
    Some(time.with_timezone(&Local).fixed_offset())
}

/// Not `Local::now`, which panics before 1970.
fn local(time: SystemTime) -> Time {
    DateTime::<Local>::from(time)
        .fixed_offset()
        .trunc_subsecs(3)
}

/// Zero if the clock has been set back.
pub fn since(then: Time, now: Time) -> Duration {
    (now - then).to_std().unwrap_or_default()
}

/// A warning when `now` cannot be right, given the time of the latest stored answer.
pub fn doubt(now: Time, latest: Option<Time>) -> Option<Problem> {
    let is_set_back = latest.is_some_and(|latest| (latest - now).num_minutes() >= 1);
    let cause = match now.year() < EARLIEST_YEAR {
        true => "which is before Shoal existed",
        false if is_set_back => "which is before the latest stored answer",
        false => return None,
    };
    Some(Problem::new(
        "the computer's clock",
        format!("it says {}, {cause}", now.format("%-d %b %Y, %H:%M")),
        "Check the date and time, since each vote is stamped with them.",
    ))
}

/// As in `2 January 2027`.
pub fn day(time: Time) -> String {
    time.format("%-d %B %Y").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_before_1970_or_set_back_is_read_and_doubted() {
        let year = Duration::from_secs(365 * 86_400);
        let [then, later, latest] = [
            SystemTime::UNIX_EPOCH - year * 3 / 2,
            SystemTime::UNIX_EPOCH + year * 60,
            SystemTime::UNIX_EPOCH + year * 61,
        ]
        .map(local);
        let warning = doubt(then, None).unwrap();
        assert!(warning.cause.to_string().contains("1968"));
        assert!(doubt(later, Some(latest)).is_some() && doubt(latest, Some(later)).is_none());
    }
}
