//! A real Mosquitto: a home with no Home Assistant, Steward's own events, and rules.

mod devices;
mod events;
mod rules;
