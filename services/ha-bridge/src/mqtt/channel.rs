//! One property of a device: where it is reported, where it is set, and how its values are written.

use anyhow::{Result, anyhow};
use minijinja::{Environment, UndefinedBehavior, context};
use serde_json::{Map, Value, json};

use crate::home_log::State;

const FUEL: u64 = 10_000;

/// The channel that holds the entity's state rather than an attribute.
pub const STATE: &str = "state";

/// Compiled templates, by their source.
pub struct Templates(Environment<'static>);

#[derive(Clone, Debug, PartialEq)]
pub struct End {
    pub topic: String,
    pub template: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Codec {
    Text,
    /// Home Assistant's value, the payload that reports it, and the one that commands it.
    Words(Vec<[String; 3]>),
    /// The device's values for nought and for Home Assistant's `full`.
    Scale {
        zero: f64,
        top: f64,
        full: f64,
    },
    Number,
    Mireds,
    Rgb,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub field: &'static str,
    pub read: Option<End>,
    pub write: Option<End>,
    pub codec: Codec,
}

/// A payload, parsed only if a template wants it so.
pub struct Payload<'a> {
    pub text: &'a str,
    json: std::cell::OnceCell<Option<minijinja::Value>>,
}

impl<'a> Payload<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, json: Default::default() }
    }
}

impl Default for Templates {
    fn default() -> Self {
        let mut environment = Environment::new();
        environment.set_fuel(Some(FUEL));
        environment.set_undefined_behavior(UndefinedBehavior::Chainable);
        environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        let or_default = |convert: fn(f64) -> minijinja::Value| {
            move |value: minijinja::Value, default: Option<minijinja::Value>| {
                value.to_string().trim().parse().ok().map(convert).or(default).unwrap_or_default()
            }
        };
        // Home Assistant's take a default.
        environment.add_filter("float", or_default(minijinja::Value::from));
        environment.add_filter("int", or_default(|number| (number as i64).into()));
        environment.add_filter("is_defined", |value: minijinja::Value| value);
        environment.add_filter("to_json", minijinja::filters::tojson);
        environment.add_filter(
            "truncate",
            |text: String, length: usize, _: minijinja::value::Rest<minijinja::Value>| {
                String::from_iter(text.chars().take(length))
            },
        );
        Self(environment)
    }
}

impl Templates {
    fn render(&mut self, source: &str, variables: minijinja::Value) -> Result<String> {
        if self.0.get_template(source).is_err() {
            self.0.add_template_owned(source.to_owned(), source.to_owned())?;
        }
        Ok(self.0.get_template(source)?.render(variables)?.trim().to_owned())
    }

    /// The part of `payload` that `end` picks out. Empty if it says nothing of it.
    pub fn extract(&mut self, end: &End, payload: &Payload<'_>) -> Result<String> {
        let Some(source) = &end.template else { return Ok(payload.text.trim().to_owned()) };
        let json = payload
            .json
            .get_or_init(|| serde_json::from_str(payload.text).ok().map(steward_kit::jinja::from_json));
        if json.is_none() && source.contains("value_json") && !source.contains("defined") {
            return Err(anyhow!("it is not JSON"));
        }
        self.render(
            source,
            context! { value => payload.text, value_json => json.clone().unwrap_or_default() },
        )
    }
}

/// Templates write a boolean as Python does, and devices as JSON does.
pub fn is_same(payload: &str, expected: &str) -> bool {
    payload.eq_ignore_ascii_case(expected)
}

impl Channel {
    /// Notes what the device has reported. A value that makes no sense is left out.
    pub fn take(&self, text: &str, state: &mut State) {
        let number = || text.parse::<f64>().ok().filter(|number| number.is_finite());
        let value = match &self.codec {
            _ if text.is_empty() => None,
            _ if is_same(text, "none") => Some(Value::Null),
            Codec::Text => Some(steward_kit::home::label(text).into()),
            Codec::Words(words) => {
                words.iter().find(|[_, reported, _]| is_same(text, reported)).map(|[value, ..]| json!(value))
            }
            Codec::Scale { zero, top, full } => number()
                .map(|it| json!(((it - zero) / (top - zero) * full).round().max(0.0).min(*full) as u32)),
            Codec::Number => number().map(Value::from),
            Codec::Mireds => {
                number().filter(|mireds| *mireds > 0.0).map(|mireds| json!((1e6 / mireds).round() as u32))
            }
            Codec::Rgb => serde_json::from_str::<[u8; 3]>(&format!("[{text}]")).ok().map(|rgb| json!(rgb)),
        };
        match value {
            None => {}
            Some(Value::String(text)) if self.field == STATE => state.value = text,
            Some(Value::Null) if self.field == STATE => state.value = "unknown".into(),
            Some(other) if self.field == STATE => state.value = other.to_string(),
            Some(other) => drop(state.attributes.insert(self.field.into(), other)),
        }
    }

    /// Home Assistant's `value` in the device's terms.
    pub fn encode(&self, value: &Value) -> Option<Value> {
        let whole = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
        Some(match &self.codec {
            Codec::Text => value.clone(),
            Codec::Words(words) => {
                json!(words.iter().find(|[known, _, command]| value == known && !command.is_empty())?[2])
            }
            Codec::Scale { zero, top, full } => {
                // The least that is not off must not be rounded to off.
                let scaled = zero + value.as_f64()? / full * (top - zero);
                whole(if *zero < *top && scaled > *zero {
                    scaled.round().max(zero + 1.0)
                } else {
                    scaled.round()
                })
            }
            Codec::Number => whole(value.as_f64()?),
            Codec::Mireds => whole((1e6 / value.as_f64()?).round()),
            Codec::Rgb => json!(value.to_string().trim_matches(['[', ']'])),
        })
    }

    /// The topic and the payload that set it to `encoded`. `others` are the command's other values.
    pub fn message(
        &self,
        encoded: &Value,
        others: &Map<String, Value>,
        templates: &mut Templates,
    ) -> Result<Option<(String, String)>> {
        let Some(End { topic, template }) = &self.write else { return Ok(None) };
        let mut variables = others.clone();
        variables.insert("value".into(), encoded.clone());
        let payload = match template {
            Some(source) => templates.render(source, steward_kit::jinja::from_json(variables.into()))?,
            None => encoded.as_str().map_or_else(|| encoded.to_string(), str::to_owned),
        };
        Ok(Some((topic.clone(), payload)))
    }
}
