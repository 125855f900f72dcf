//! What `now()` returns: as much of Python's `datetime` as prompts use.

use std::{fmt, sync::Arc};

use jiff::{ZonedDateTime, fmt::strtime};
use minijinja::{
    Error, ErrorKind, State, Value,
    value::{Object, ObjectRepr, from_args},
};

#[derive(Debug)]
pub struct Clock(pub ZonedDateTime);

impl Clock {
    fn format(&self, format: &str) -> Result<Value, Error> {
        // Where Python's directives differ from jiff's.
        let as_python =
            [("%f", "%6f"), ("%c", "%a %b %e %H:%M:%S %Y"), ("%x", "%m/%d/%y"), ("%X", "%H:%M:%S")];
        let translate =
            |part: &str| as_python.iter().fold(part.to_owned(), |part, (from, to)| part.replace(from, to));
        let format = Vec::from_iter(format.split("%%").map(translate)).join("%%");
        let text = strtime::format(&format, &self.0);
        text.map(Value::from).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
    }
}

impl Object for Clock {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let now = &self.0;
        Some(match key.as_str()? {
            "year" => now.year().into(),
            "month" => now.month().into(),
            "day" => now.day().into(),
            "hour" => now.hour().into(),
            "minute" => now.minute().into(),
            "second" => now.second().into(),
            "tzinfo" => now.time_zone().iana_name().into(),
            _ => return None,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        method: &str,
        given: &[Value],
    ) -> Result<Value, Error> {
        match method {
            "strftime" => from_args(given).and_then(|(format,)| self.format(format)),
            "isoformat" => self.format("%Y-%m-%dT%H:%M:%S%:z"),
            "date" => self.format("%Y-%m-%d"),
            "time" => self.format("%H:%M:%S"),
            "tzname" => self.format("%Z"),
            "weekday" => Ok(self.0.weekday().to_monday_zero_offset().into()),
            "isoweekday" => Ok(self.0.weekday().to_monday_one_offset().into()),
            "timestamp" => Ok((self.0.timestamp().as_second() as f64).into()),
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }

    fn render(self: &Arc<Self>, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.0.strftime("%Y-%m-%d %H:%M:%S%:z"))
    }
}
