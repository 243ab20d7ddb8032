//! The parts of the JSON that serde cannot derive.

use std::ops::Deref;

use serde::{Serialize, Serializer};
use serde_json::json;
use shoal_sim::Value;
use shoal_stats::{FTest, Method, PValue, Test};
use shoal_votes::Condition;

/// Named values that keep their order. In JSON they are an object.
#[derive(Clone, Debug)]
pub struct Keyed<T>(Vec<(String, T)>);

impl<T> Keyed<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The value in this place.
    pub fn value(&self, index: usize) -> &T {
        let (_, value) = &self[index];
        value
    }
}

impl<T> Default for Keyed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Keyed<T> {
    type Target = [(String, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> FromIterator<(String, T)> for Keyed<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter().map(|(key, value)| (key, value)))
    }
}

/// A test that may have no statistic or no degrees of freedom. Its keys are those of every test.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct AnyTest {
    pub statistic: Option<f64>,
    pub df: Option<usize>,
    /// Both degrees of freedom, where the statistic is F.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub f_df: Option<[f64; 2]>,
    #[serde(flatten)]
    pub p: PValue,
}

impl From<Test> for AnyTest {
    fn from(test: Test) -> Self {
        Self {
            statistic: Some(test.statistic),
            df: Some(test.df),
            ..test.p.into()
        }
    }
}

impl From<FTest> for AnyTest {
    fn from(test: FTest) -> Self {
        Self {
            statistic: Some(test.f),
            df: Some(test.df1.ceil() as usize),
            f_df: Some([test.df1, test.df2]),
            p: test.p,
        }
    }
}

impl From<PValue> for AnyTest {
    fn from(p: PValue) -> Self {
        Self {
            statistic: None,
            df: None,
            f_df: None,
            p,
        }
    }
}

pub(crate) fn condition<S: Serializer>(
    condition: &Option<Condition>,
    out: S,
) -> Result<S::Ok, S::Error> {
    json!({ "condition": condition, "pooled": condition.is_none() }).serialize(out)
}

pub(crate) fn settings<S: Serializer>(
    settings: &[(&str, Value)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(settings.iter().map(|(key, value)| match value {
        Value::Number(number) => (key, json!(number)),
        Value::Flag(flag) => (key, json!(flag)),
        Value::Word(word) => (key, json!(word)),
    }))
}

pub(crate) fn pearson<S: Serializer>(test: &Test, out: S) -> Result<S::Ok, S::Error> {
    json!({
        "chi2": test.statistic,
        "df": test.df,
        "p": test.p.value_or_bound(),
        "p_is_bound": test.p.value() != test.p.value_or_bound(),
        "log10_p": test.p.log10(),
    })
    .serialize(out)
}

pub(crate) fn exact<S: Serializer>(p: &PValue, out: S) -> Result<S::Ok, S::Error> {
    named_p("p_exact", Some(*p), out)
}

pub(crate) fn by_participant<S: Serializer>(p: &Option<PValue>, out: S) -> Result<S::Ok, S::Error> {
    named_p("p_participant", *p, out)
}

fn named_p<S: Serializer>(key: &str, p: Option<PValue>, out: S) -> Result<S::Ok, S::Error> {
    json!({
        key: p.map(PValue::value_or_bound),
        format!("{key}_method"): p.map(|p| p.method().name()),
        format!("{key}_resamples"): p.and_then(|p| p.method().resamples()),
    })
    .serialize(out)
}

pub(crate) fn interval_method<S: Serializer>(
    method: &Option<Method>,
    out: S,
) -> Result<S::Ok, S::Error> {
    json!({ "interval_method": method.map(Method::name), "resamples": method.and_then(Method::resamples) }).serialize(out)
}
