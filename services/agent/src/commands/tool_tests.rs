//! The home's tools, with the arguments that models really send.

use serde_json::{Value, json};
use steward_proto::v1::HomeIntent;

use super::tests::World;

fn intent(services: &[(&str, &str)], data_keys: &[(&str, &str)]) -> HomeIntent {
    let owned = |(key, value): &(&str, &str)| (key.to_string(), value.to_string());
    let (services, data_keys) = (services.iter().map(owned).collect(), data_keys.iter().map(owned).collect());
    HomeIntent { services, data_keys, ..HomeIntent::default() }
}

/// The actions, or else how the error begins.
#[track_caller]
fn check(intent: &HomeIntent, area: &str, cases: &[(Value, &str)]) {
    let world = World::new();
    for (arguments, wanted) in cases {
        match world.situation(area, "en").plan(intent, arguments.as_object().unwrap()) {
            Ok(planned) => {
                let actions = planned.actions.iter().map(|it| format!("{} {}", it.entity_id, it.data_json));
                let parts = Vec::from_iter(actions.map(|it| it.replace(" {}", "")).chain(planned.question));
                assert_eq!(parts.join(", "), *wanted, "{arguments}");
            }
            Err(error) => assert!(error.starts_with(wanted), "{arguments}: {error}"),
        }
    }
}

#[test]
fn a_target_is_found_however_it_is_written_and_never_widened() {
    let services = [("light", "turn_off"), ("fan", "turn_off"), ("switch", "turn_off"), ("lock", "unlock")];
    let off = intent(&services, &[]);
    check(
        &off,
        "",
        &[
            (json!({"name": "Kitchen Light", "area": "", "floor": null, "domain": []}), "light.kitchen"),
            (json!({"name": "the kitchen light"}), "light.kitchen"),
            (json!({"name": "Kitchen Light/厨房灯"}), "light.kitchen"),
            (json!({"entity_id": "switch.kettle"}), "switch.kettle"),
            (json!({"name": "主握灯"}), "light.master"),
            (json!({"area": "厨房", "domain": ["light"]}), "light.counter, light.kitchen"),
            (json!({"floor": "Upstairs", "domain": "fan"}), "fan.bedroom, fan.office"),
            (json!({"name": "fan", "area": "office"}), "fan.office"),
            (json!({"name": "Front Door"}), "lock.front, Do you want me to unlock the front door?"),
            (json!({"name": "fan"}), "several devices match"),
            (json!({"name": "toaster"}), "no device \"toaster\" matches"),
            (json!({"area": "attic", "domain": "light"}), "there is no area"),
            (json!({"room": "kitchen", "domain": "light"}), "this tool has no argument `room`"),
            (json!({"name": ["kettle", "fan"]}), "`name` takes one value"),
            (json!({"area": "kitchen"}), "no target is given"),
            (json!({}), "no target is given"),
        ],
    );
    check(&off, "bedroom", &[(json!({"name": "fan"}), "fan.bedroom")]);
}

#[test]
fn a_setting_has_to_suit_the_device() {
    check(
        &intent(&[("light", "turn_on")], &[("brightness", "brightness_pct"), ("color", "rgb_color")]),
        "",
        &[
            (json!({"name": "kitchen light", "brightness": "40%"}), r#"light.kitchen {"brightness_pct":40}"#),
            (
                json!({"name": "kitchen light", "color": "Dark Red"}),
                r#"light.kitchen {"rgb_color":[139,0,0]}"#,
            ),
            (json!({"name": "kitchen light", "brightness": 255}), "for Kitchen Light"),
            (json!({"name": "kitchen light", "brightness": 0.5}), "for Kitchen Light"),
            (json!({"name": "counter lamp", "brightness": 40}), "not supported"),
            (json!({"name": "kitchen light"}), "give brightness or color"),
        ],
    );
}

#[test]
fn the_look_up_reads_states_with_their_units() {
    let world = World::new();
    let look = |arguments: Value| world.situation("", "en").look_up(arguments.as_object().unwrap());
    let (text, read) = look(json!({"name": "probe"})).unwrap();
    assert_eq!(
        (&text[..], &read[..]),
        ("Outdoor Probe (temperature sensor): -3.04 °C", &["sensor.garden".into()][..])
    );
    let (text, read) = look(json!({"domain": "light", "state": "on"})).unwrap();
    assert!(text.starts_with("2 of 6 are on (1 cannot be read):"), "{text}");
    assert_eq!(read, ["light.counter", "light.master"]);
    assert!(look(json!({"name": "ketle"})).unwrap_err().contains("switch.kettle"));
}
