use steward_proto::v1::judgement::Finish::*;

use super::World;

#[test]
fn only_a_command_that_is_unlikely_to_go_on_is_whole() {
    let (world, mut wrong) = (World::new(), Vec::new());
    for (finish, sentences) in [
        (
            Whole,
            "Turn on the kitchen light.|turn the kitchen light on|Hey Steward, switch the kettle off|set the kitchen light to 21 percent|what time is it?",
        ),
        (
            Whole,
            "turn off the fan in the office|is the front door locked?|set a timer for 5 minutes|打开厨房灯|把台面灯关掉",
        ),
        (
            Unknown,
            "Turn on the kitchen.|turn off the fan|turn off all the lights|set the heater to 20|the kitchen light",
        ),
        (
            Whole,
            "make the kitchen light red|set the kitchen light to full brightness|activate film night|把厨房灯调成红色",
        ),
        (
            Unknown,
            "make the kitchen light warm|kitchen light brighter|film night|turn on the kettle and the kitchen light",
        ),
        (
            Whole,
            "cancel the pasta timer|add 5 minutes to the pasta timer|pause the timer in the kitchen|timer status|A timer status.|取消计时器|定一个十分钟的计时器",
        ),
        (
            Unknown,
            "cancel the timer|add 5 minutes|pause the timer called pasta|extend the pasta timer by 1 hour|十分钟的计时器",
        ),
        (Whole, "turn off all the lights in the house|有多少灯是开着的|把空调调到二十六度"),
        (Unknown, "把灯都关了|turn on the kitchen light so|厨房灯开到|空调切换到|打开厨房灯，顺便"),
        (Whole, "is the garage door open?|turn off the lights in the kitchen"),
        (
            Whole,
            "switch the kitchen light on|put the kitchen light on|is the kitchen light on?|turn the kitchen light back on",
        ),
        (Unfinished, "turn on the kitchen light on|activate the kettle on"),
        (Unknown, "close the garage door|set a timer for 3 hours|stop|tell me a story|打开厨房|把厨房灯"),
        (Whole, "turn the fan in the office off|how many kitchen lights are on?|把厨房灯打开|厨房灯开着吗"),
        (
            Unknown,
            "how many kitchen lights|turn on spot 2|turn on the counter|把厨房灯关|厨房灯是不是开着|厨房有多少灯",
        ),
        (
            Unfinished,
            "Turn on the.|turn on the kitchen light and|set the heater to|Turn on the kettle,|打开厨房灯和|把开着的|把空调调到",
        ),
    ] {
        for sentence in sentences.split('|') {
            let found = world.situation("", sentence).finish_of(sentence);
            wrong.extend((found != finish).then_some((sentence, found)));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn the_usual_replies_are_those_that_are_given() {
    let replies = World::new().situation("", "打开").usual_replies();
    assert!(replies.iter().any(|reply| reply.starts_with("厨房灯") && reply.contains('开')), "{replies:?}");
}

#[test]
fn a_reply_is_guessed_only_where_it_is_plain() {
    let world = World::new();
    for (sentence, reply) in [
        ("turn on the kitchen light", Some("The kitchen light is on.")),
        ("把厨房灯调到百分之三十", Some("厨房灯已调到30%。")),
        ("tell me a story", None),
        ("set a timer for 5 minutes", None),
    ] {
        assert_eq!(world.situation("", sentence).likely_reply(sentence).as_deref(), reply);
    }
}

#[test]
fn a_mandarin_reply_begins_with_a_usual_opening() {
    let world = World::new();
    let openings = world.situation("", "打开").usual_openings();
    assert!(openings.contains(&"厨房灯".into()));
    for sentence in ["把厨房灯调到百分之三十", "现在几点", "卧室现在多少度", "厨房灯开着吗"]
    {
        let reply = world.situation("", sentence).likely_reply(sentence).unwrap();
        assert!(openings.iter().any(|opening| reply.starts_with(opening)), "{reply}");
    }
}

#[test]
fn a_usual_mandarin_setting_is_told_wholly_from_prepared_parts() {
    let world = World::new();
    let situation = world.situation("", "打开");
    let (openings, endings) = (situation.usual_openings(), situation.usual_endings());
    for sentence in ["把厨房灯调到百分之三十", "把空调调到二十六度", "卧室现在多少度"]
    {
        let reply = situation.likely_reply(sentence).unwrap();
        let mut rests = openings.iter().filter_map(|it| reply.strip_prefix(it)).chain([reply.as_str()]);
        assert!(rests.any(|rest| endings.iter().any(|ending| ending == rest)), "{reply}");
    }
}
