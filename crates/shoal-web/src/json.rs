//! Reads JSON with little code. `serde_json` compiles every way to write a type, and a message for
//! every mistake in it, which would put the page over its 200 kB.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::{Map, Value};

pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(Node(&text.parse().ok()?)).ok()
}

#[derive(Debug)]
struct Unreadable;

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("unreadable")
    }
}

impl std::error::Error for Unreadable {}

impl de::Error for Unreadable {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Node<'a>(&'a Value);

impl<'a> IntoDeserializer<'a, Unreadable> for Node<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries(
    object: &Map<String, Value>,
) -> MapDeserializer<'_, impl Iterator<Item = (&str, Node<'_>)>, Unreadable> {
    MapDeserializer::new(
        object
            .iter()
            .map(|(key, value)| (key.as_str(), Node(value))),
    )
}

fn items(array: &[Value]) -> SeqDeserializer<impl Iterator<Item = Node<'_>>, Unreadable> {
    SeqDeserializer::new(array.iter().map(Node))
}

/// Each method takes one kind of value, and shows it to the visitor in one way.
macro_rules! take_only {
    ($($($method:ident($($unused:ty),*))+: $value:ident => $visit:ident($wanted:expr);)*) => {$($(
        fn $method<V: Visitor<'a>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Unreadable> {
            let $value = self.0;
            visitor.$visit($wanted.ok_or(Unreadable)?)
        }
    )+)*};
}

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Unreadable;

    take_only! {
        deserialize_bool(): value => visit_bool(value.as_bool());
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64(): value => visit_u64(value.as_u64());
        deserialize_f32() deserialize_f64(): value => visit_f64(value.as_f64());
        deserialize_str() deserialize_string(): value => visit_str(value.as_str());
        deserialize_seq() deserialize_tuple(usize): value => visit_seq(value.as_array().map(|array| items(array)));
        deserialize_map() deserialize_struct(&'static str, &'static [&'static str]): value => visit_map(value.as_object().map(entries));
    }

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(number) if number.is_u64() => self.deserialize_u64(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Unreadable> {
        if self.0.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Unreadable> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Unreadable> {
        // A variant with no data is written as its name alone.
        let variant = match self.0 {
            Value::String(name) => Some((name, &Value::Null)),
            other => other.as_object().and_then(|object| object.iter().next()),
        };
        let entry = variant
            .into_iter()
            .map(|(name, data)| (name.as_str(), Node(data)));
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry)))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>> i8 i16 i32 i64 char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}
