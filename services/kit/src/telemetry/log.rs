//! One line for each event, with the service's name: under `steward up` they all share a terminal.

use std::{fmt, io::Write};

use serde_json::json;
use tracing::{Event, Subscriber, field::Field};
use tracing_subscriber::{
    Layer,
    fmt::{
        FmtContext, FormatEvent, FormatFields, FormattedFields,
        format::{Writer, debug_fn},
        time::{FormatTime, SystemTime},
    },
    registry::LookupSpan,
};

use crate::{config::LogFormat, text};

pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>(
    service: &'static str,
    format: LogFormat,
) -> impl Layer<S> {
    let field = |out: &mut Writer<'_>, field: &Field, value: &dyn fmt::Debug| match field.name() {
        "message" => write!(out, "{value:?}"),
        name if name.starts_with("otel.") => Ok(()),
        name => write!(out, " {name}={value:?}"),
    };
    tracing_subscriber::fmt::layer()
        .fmt_fields(debug_fn(field))
        .event_format(Line { service, format })
        .with_writer(|| Stderr)
}

/// Standard error, where a closed terminal is no reason to stop.
struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        Ok(std::io::stderr().write(bytes).unwrap_or(bytes.len()))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

struct Line {
    service: &'static str,
    format: LogFormat,
}

impl<S, N> FormatEvent<S, N> for Line
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut out: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let (mut message, mut time, level) = (String::new(), String::new(), event.metadata().level());
        context.format_fields(Writer::new(&mut message), event)?;
        SystemTime.format_time(&mut Writer::new(&mut time))?;
        let span = context.parent_span();
        let place =
            span.and_then(|span| Some(span.extensions().get::<FormattedFields<N>>()?.trim().to_owned()));
        if self.format == LogFormat::Json {
            let level = level.as_str().to_lowercase();
            let mut line = json!({"time": time, "level": level, "service": self.service, "message": message});
            for (key, value) in
                place.iter().flat_map(|it| it.split(' ')).filter_map(|pair| pair.split_once('='))
            {
                line[key] = value.into();
            }
            return writeln!(out, "{line}");
        }
        let place = place.map(|place| format!(" ({place})")).unwrap_or_default();
        writeln!(out, "{time} {level:5} {}: {}{place}", self.service, text::one_line(&message))
    }
}
