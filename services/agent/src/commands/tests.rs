mod foresight;
mod timers;

use proptest::{prelude::*, test_runner::RngSeed};
use steward_kit::text::language_of;
use steward_proto::v1::{
    Action, ActionResult, Entity, Floor, HomeChanges,
    action_result::{Fault, Outcome},
};

use super::*;

/// Id, names, area, state and attributes.
const ENTITIES: [(&str, &str, &str, &str, &str); 15] = [
    ("light.kitchen", "Kitchen Light/厨房灯", "kitchen", "off", "{}"),
    ("light.counter", "Counter Lamp/台面灯", "kitchen", "on", r#"{"supported_color_modes": ["onoff"]}"#),
    ("light.master", "主卧灯", "bedroom", "on", "{}"),
    ("light.shelf", "书架灯", "office", "off", "{}"),
    ("light.tree", "树架灯", "hall", "unavailable", "{}"),
    ("light.two", "Spot 2", "office", "off", "{}"),
    ("fan.bedroom", "Fan/风扇", "bedroom", "off", "{}"),
    ("fan.office", "Fan/风扇", "office", "off", "{}"),
    ("switch.kettle", "Kettle/水壶", "kitchen", "off", "{}"),
    (
        "climate.bedroom",
        "Heater/空调",
        "bedroom",
        "heat",
        r#"{"current_temperature": 19.5, "min_temp": 16, "max_temp": 30}"#,
    ),
    (
        "sensor.garden",
        "Outdoor Probe",
        "",
        "-3.04",
        r#"{"device_class": "temperature", "unit_of_measurement": "°C"}"#,
    ),
    ("binary_sensor.skylight", "Skylight/天窗", "office", "on", r#"{"device_class": "window"}"#),
    ("lock.front", "Front Door/前门", "hall", "locked", "{}"),
    ("cover.garage", "Garage Door/车库门", "", "closed", "{}"),
    ("scene.film", "Film Night", "", "unknown", "{}"),
];

pub struct World {
    grammar: Grammar,
    pub home: Home,
    lexicon: Lexicon,
    wake_phrases: Vec<String>,
}

impl World {
    pub fn new() -> Self {
        let split = |names: &str| {
            let mut names = names.split('/').map(String::from);
            (names.next().unwrap(), names.collect::<Vec<_>>())
        };
        let area = |(names, floor): (&str, &str)| {
            let (name, aliases) = split(names);
            Area { id: name.to_lowercase(), name, aliases, floor: floor.into(), ..Area::default() }
        };
        let entity = |(id, names, area, state, attributes): (&str, &str, &str, &str, &str)| {
            let (name, aliases) = split(names);
            Entity {
                entity_id: id.into(),
                name,
                aliases,
                area: area.into(),
                state: state.into(),
                attributes_json: attributes.into(),
            }
        };
        let (grammar, mut home) = (Grammar::load(&[]).unwrap(), Home::default());
        home.apply(HomeChanges {
            status: Status::Connected.into(),
            epoch: "first".into(),
            floors: vec![Floor { id: "up".into(), name: "Upstairs".into(), aliases: vec!["2楼".into()] }],
            areas: [("Kitchen/厨房", ""), ("Hall/走廊", ""), ("Bedroom/卧室", "up"), ("Office/书房", "up")]
                .map(area)
                .into(),
            entities: ENTITIES.map(entity).into(),
            ..HomeChanges::default()
        });
        Self {
            lexicon: Lexicon::of(&home, &grammar),
            grammar,
            home,
            wake_phrases: vec!["hey steward".into()],
        }
    }

    pub fn situation(&self, area: &str, sentence: &str) -> Situation<'_> {
        Situation {
            grammar: &self.grammar,
            home: &self.home,
            lexicon: &self.lexicon,
            bridge_answers: true,
            here: self.home.area(area),
            language: language_of(sentence, Language::English),
            phrasebook: "",
            wake_phrases: &self.wake_phrases,
            now: jiff::civil::date(2026, 3, 2)
                .at(15, 5, 0, 0)
                .to_zoned_datetime(jiff::tz::TimeZone::UTC)
                .unwrap(),
        }
    }

    /// The reply to the last of the sentences, which ` / ` separates, or its actions.
    fn outcome(&self, area: &str, conversation: &str) -> String {
        let (mut question, mut outcome) = (None, String::new());
        for sentence in conversation.split(" / ") {
            let show = |action: &Action| {
                format!("{} {} {}", action.service, action.entity_id, action.data_json).replace(" {}", "")
            };
            let asked: Option<OpenQuestion> = question.take();
            outcome = match self.situation(area, sentence).decide(sentence, asked.as_ref(), None).step {
                Step::Verdict(true) => Vec::from_iter(asked.unwrap().awaiting.iter().map(show)).join(", "),
                Step::Verdict(false) => "declined".into(),
                Step::Say(reply) => reply,
                Step::CallTool => "calls a tool".into(),
                Step::Ask(reply, asked) => {
                    question = Some(asked);
                    reply
                }
                Step::Act(actions) => actions.iter().map(show).collect::<Vec<_>>().join(", "),
            };
        }
        outcome
    }

    fn check(&self, area: &str, cases: &[(&str, &str)]) {
        let wrong = cases
            .iter()
            .map(|(said, wanted)| (said, wanted, self.outcome(area, said)))
            .filter(|(_, wanted, got)| *wanted != got);
        let wrong: Vec<_> =
            wrong.map(|(said, wanted, got)| format!("{said:?}: wanted {wanted:?}, got {got:?}")).collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

#[test]
fn things_are_switched() {
    World::new().check(
        "",
        &[
            ("Turn on the kitchen light.", "turn_on light.kitchen"),
            ("Hey, Steward! Could you switch the kettle off, please?", "turn_off switch.kettle"),
            ("turn off the kitchen lights", "turn_off light.counter, turn_off light.kitchen"),
            ("turn the lights off in the kitchen", "turn_off light.counter, turn_off light.kitchen"),
            ("turn on the fans upstairs", "turn_on fan.bedroom, turn_on fan.office"),
            ("turn off all the fans", "turn_off fan.bedroom, turn_off fan.office"),
            ("turn on spot two", "turn_on light.two"),
            ("activate film night", "turn_on scene.film"),
            ("lock the front door", "lock lock.front"),
            ("close the garage", "close_cover cover.garage"),
            ("请帮我打开厨房灯", "turn_on light.kitchen"),
            ("把書房的風扇關了", "turn_off fan.office"),
            ("关闭二楼所有的风扇", "turn_off fan.bedroom, turn_off fan.office"),
            ("打开kettle", "turn_on switch.kettle"),
            ("把前门锁上", "lock lock.front"),
        ],
    );
}

#[test]
fn amounts_are_set_in_either_language() {
    World::new().check(
        "",
        &[
            ("set the kitchen light to 35%", r#"turn_on light.kitchen {"brightness_pct":35}"#),
            ("dim the kitchen to half", r#"turn_on light.kitchen {"brightness_pct":50}"#),
            (
                "set the heater to twenty one and a half degrees",
                r#"set_temperature climate.bedroom {"temperature":21.5}"#,
            ),
            ("把厨房灯的亮度调到百分之三十五", r#"turn_on light.kitchen {"brightness_pct":35}"#),
            ("厨房灯调到百分之百", r#"turn_on light.kitchen {"brightness_pct":100}"#),
            ("把空调调到二十六度", r#"set_temperature climate.bedroom {"temperature":26}"#),
            ("set the kitchen light to 150 percent", "It has to be between 0 and 100."),
            ("空调设为45度", "数值要在16到30之间。"),
            ("set the counter lamp to 10 percent", "I can't do that with the counter lamp."),
        ],
    );
}

#[test]
fn a_shared_name_means_the_speakers_room_and_is_otherwise_asked_about() {
    let world = World::new();
    world.check(
        "office",
        &[
            ("turn on the fan", "turn_on fan.office"),
            ("打开风扇", "turn_on fan.office"),
            ("turn on the bedroom fan", "turn_on fan.bedroom"),
            ("turn on the kettle", "turn_on switch.kettle"),
            ("关灯", "turn_off light.shelf, turn_off light.two"),
        ],
    );
    world.check(
        "kitchen",
        &[
            ("turn on the fan", "Which one: the fan in the bedroom or the fan in the office?"),
            ("打开风扇", "卧室的风扇还是书房的风扇？"),
            ("turn on the fan / the one in the office", "turn_on fan.office"),
            ("turn on the fan / both", "turn_on fan.bedroom, turn_on fan.office"),
            ("打开风扇 / 卧室的", "turn_on fan.bedroom"),
            ("turn on the fan / turn on the kettle", "turn_on switch.kettle"),
            ("turn on the fan / the hall", "Sorry, I can't do that."),
            ("turn on the fan in here", "I can't find that there."),
        ],
    );
    world.check(
        "",
        &[
            ("turn on the lights", "In which room?"),
            ("turn on the lights / kitchen", "turn_on light.counter, turn_on light.kitchen"),
        ],
    );
}

#[test]
fn a_name_is_found_by_its_sound_unless_two_share_it() {
    World::new().check(
        "",
        &[
            ("打开主握灯", "turn_on light.master"),
            ("打开书架灯", "turn_on light.shelf"),
            ("打开数家灯", "书架灯还是树架灯？"),
        ],
    );
}

#[test]
fn part_of_a_name_is_not_taken_for_another_device_or_for_an_order() {
    let mut world = World::new();
    for (id, alias) in [
        ("light.counter", "岛台灯"),
        ("light.two", "BenQ Desk Lamp"),
        ("climate.bedroom", "威能地暖"),
        ("switch.kettle", "抽水机"),
        ("fan.office", "左百叶窗"),
    ] {
        world.home.entities.get_mut(id).unwrap().aliases.push(alias.into());
    }
    world.lexicon = Lexicon::of(&world.home, &world.grammar);
    world.check("", &[("把台灯关掉", "turn_off light.two"), ("打开抽水机", "turn_on switch.kettle")]);
    world.check("", &["威能地暖", "抽水机", "左百叶窗"].map(|name| (name, "抱歉，这个我还不会。")));
}

#[test]
fn questions_are_answered_from_the_home() {
    World::new().check(
        "",
        &[
            ("is the kitchen light on?", "No, the kitchen light is off."),
            ("is the heater on", "Yes, the heater is set to heat."),
            ("is the kettle on or off", "The kettle is off."),
            ("is the skylight open", "Yes, the skylight is open."),
            ("is the front door closed", "The front door is locked."),
            ("are the kitchen lights on", "The kitchen light is off. The counter lamp is on."),
            ("what's the outdoor probe", "The outdoor probe is -3°C."),
            ("what's the temperature", "It's 19.5 degrees."),
            ("how cold is it outside", "It's -3 degrees."),
            ("what's the temperature in the kitchen", "I have no temperature reading for that."),
            ("前门锁了吗", "是的，前门现在锁着。"),
            ("树架灯开着吗", "树架灯现在不可用。"),
            ("卧室现在多少度", "现在19.5度。"),
            ("what time is it", "It's 3:05 PM."),
            ("现在几点了", "现在是15:05。"),
            ("今天星期几", "今天是3月2日，星期一。"),
            ("stop", ""),
            ("别说了", ""),
        ],
    );
}

#[test]
fn letting_people_in_needs_a_yes() {
    World::new().check(
        "",
        &[
            ("unlock the front door", "Do you want me to unlock the front door?"),
            ("unlock the front door / yes please", "unlock lock.front"),
            ("unlock the front door / no", "declined"),
            ("unlock the front door / what time is it / yes", "There's nothing to confirm."),
            ("turn off the front door", "I can't do that with the front door."),
            ("打开车库门", "确定要打开车库门吗？"),
            ("打开前门 / 确定", "unlock lock.front"),
        ],
    );
}

#[test]
fn negations_remarks_and_unknown_devices_change_nothing() {
    World::new().check(
        "kitchen",
        &[
            ("don't turn on the light", "OK, I'll leave it."),
            ("I turned on the kettle", "Sorry, I can't do that."),
            ("the kettle is on", "Sorry, I can't do that."),
            ("turn on the toaster", "I can't find the toaster."),
            ("别开灯", "好的，不动它。"),
            ("灯已经关了", "抱歉，这个我还不会。"),
        ],
    );
}

#[test]
fn stale_states_are_never_read_out() {
    let mut world = World::new();
    world.home.status = Status::Unreachable;
    world.check(
        "",
        &[
            ("is the kettle on", "I can't reach Home Assistant right now."),
            ("what time is it", "It's 3:05 PM."),
        ],
    );
    (world.home, world.lexicon) = Default::default();
    world.home.status = Status::TokenRefused;
    world.check(
        "",
        &[
            ("is the kettle on", "Home Assistant didn't accept my access token."),
            ("打开水壶", "Home Assistant不接受我的访问令牌。"),
        ],
    );
}

#[test]
fn the_reply_follows_each_outcome() {
    let result = |id: &str, outcome: Outcome, fault: Fault| ActionResult {
        action: Some(Action { entity_id: id.into(), service: "turn_on".into(), data_json: "{}".into() }),
        outcome: outcome.into(),
        fault: fault.into(),
        ..ActionResult::default()
    };
    let results = [
        result("light.kitchen", Outcome::Done, Fault::Unspecified),
        result("switch.kettle", Outcome::Failed, Fault::Unavailable),
        result("light.counter", Outcome::Done, Fault::Unspecified),
        result("fan.office", Outcome::Unknown, Fault::Unspecified),
    ];
    let world = World::new();
    assert_eq!(
        world.situation("", "en").tell_results(&results),
        "The kitchen light and the counter lamp are on. The kettle is unavailable. I sent the command, but the fan didn't confirm it."
    );
    assert_eq!(
        world.situation("", "中").tell_results(&results),
        "厨房灯和台面灯已打开。水壶现在不可用。指令已发出，但风扇没有确认。"
    );
}

#[test]
fn nothing_that_opens_with_a_negation_acts_or_unlocks_unasked() {
    let world = World::new();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2_000, ..ProptestConfig::default() };
    let words = "((turn|on|off|the|fan|lights|unlock|front door|all|in|kitchen|50|%|to|set|打开|把|前门|灯|了|\\PC) ){0,7}";
    proptest!(config, |(negation in "(don't|do not|never|别|不要) ", sentence in words)| {
        let step = |sentence: &str| world.situation("office", sentence).decide(sentence, None, None).step;
        // 不要了 is "never mind", and a new order may follow it.
        prop_assume!(!(negation == "不要 " && sentence.starts_with('了')));
        prop_assert!(!matches!(step(&(negation + &sentence)), Step::Act(_)));
        if let Step::Act(actions) = step(&sentence) {
            prop_assert!(actions.iter().all(|action| action.service != "unlock"));
        }
    });
}
