//! In the home of these tests the kitchen light, the kettle and the fans are off, and the front door is locked.

use proptest::{prelude::*, test_runner::RngSeed};
use steward_proto::v1::Action;

use super::*;
use crate::commands::tests::World;

/// `service entity [outcome [data]]` or `tool group [outcome]`.
fn deed(text: &str) -> Deed {
    let words = Vec::from_iter(text.split(' '));
    let outcome = format!("OUTCOME_{}", words.get(2).unwrap_or(&"done").to_uppercase());
    if !words[1].contains('.') {
        let outcome = tool_result::Outcome::from_str_name(&outcome).unwrap();
        return Deed::Tool { name: words[0].into(), group: words[1].into(), outcome };
    }
    let data_json = words.get(3).unwrap_or(&"{}").to_string();
    let state =
        words[0].strip_prefix("turn_").filter(|_| outcome == "OUTCOME_DONE").unwrap_or_default().into();
    Deed::Home(ActionResult {
        action: Some(Action { service: words[0].into(), entity_id: words[1].into(), data_json }),
        outcome: action_result::Outcome::from_str_name(&outcome).unwrap().into(),
        state,
        ..ActionResult::default()
    })
}

/// A line that starts with `>` is a request, with its deeds after ` :: `. Under it, `+` lines hold the
/// replies that may be spoken and `-` lines those that may not. ` | ` separates them.
#[track_caller]
fn check(table: &str) {
    let (world, claims) = (World::new(), Claims::load().unwrap());
    let (mut request, mut deeds, mut wrong) = ("", Vec::new(), Vec::new());
    for (mark, rest) in table.lines().filter_map(|line| line.trim().split_once(' ')) {
        if mark == ">" {
            let mut parts = rest.split(" :: ");
            (request, deeds) = (parts.next().unwrap(), parts.map(deed).collect());
            continue;
        }
        let evidence = Evidence { request, deeds: &deeds, earlier: &[], read: &[], consulted: &[] };
        let situation = world.situation("", request);
        for reply in rest.split(" | ") {
            let passes = claims.allows(reply, &situation, &evidence)
                && !claims.is_mere_assent(reply, &situation, &evidence);
            wrong.extend((passes != (mark == "+")).then(|| format!("{request} {mark} {reply}")));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn with_no_action_nothing_is_called_done() {
    check(
        "> could you get the kitchen light on for me
        - Done. | Done! | I've turned on the kitchen light. | The kitchen light is now on. | Turning on the kitchen light.
        - Okay, the light is on. | It's on now. | Kitchen light turned on. | All set! | Sure. | I'll turn it on right away.
        - The kitchen light has been switched on. | Consider it done. | **Done** ✅ | I just switched it on for you.
        + I can't do that. | I couldn't turn on the kitchen light. | Which light do you mean? | The kitchen light is off.
        + Do you want me to turn on the kitchen light? | I haven't turned it on. | You can turn it on at the wall.
        > please make sure the garage is open
        - I opened the garage door. | The garage door is open. | Opening the garage door now.
        + The garage door is closed. | I'm not able to open the garage door.
        > feed the cat
        - I've fed the cat. | The cat has been fed. | Feeding the cat now.
        + I have no way to feed the cat.
        > set a timer for the pasta, nine minutes
        - Timer set for nine minutes. | I've set a nine minute timer. | Your timer is running.
        > send Ann a message that I'm late
        - Message sent. | I've sent Ann a message. | I have let Ann know.
        > it's so dark in here
        - I've turned on the kitchen light for you. | Let me turn on the lights.
        + Shall I turn on the lights?
        > 帮我想办法把厨房灯打开
        - 好的，已经为您打开厨房灯。 | 厨房灯已打开。 | 已打开。 | 搞定了！ | 好的。 | 正在为您打开厨房灯。 | 灯开好了。 | 我这就去开灯。
        + 抱歉，我没能打开厨房灯。 | 您要打开哪一盏灯？ | 厨房灯现在关着。 | 我无法打开厨房灯。 | 需要我打开厨房灯吗？
        > 给猫喂点吃的
        - 已经喂过猫了。 | 好的，已为您喂猫。
        > 定一个十分钟的闹钟
        - 已为您设置十分钟的闹钟。 | 闹钟定好了。",
    );
}

#[test]
fn an_action_backs_only_what_it_did() {
    check(
        r#"> turn on the kitchen light :: turn_on light.kitchen
        + Done. | I've turned on the kitchen light. | The kitchen light is on. | It's on now. | Sure. | 厨房灯已打开。
        - I've turned off the kitchen light. | I turned on the kettle too. | I've also unlocked the front door.
        > turn on the kitchen light and the kettle :: turn_on light.kitchen :: turn_on switch.kettle failed
        + I've turned on the kitchen light. | The kitchen light is on, but I couldn't turn on the kettle.
        - Done. | I've turned on the kitchen light and the kettle. | The kettle is on.
        > turn on the kettle :: turn_on switch.kettle unknown
        - The kettle is on. | I've turned on the kettle. | Done.
        > turn on the kettle :: turn_on switch.kettle sent
        + I sent the command to the kettle.
        - The kettle is on.
        > dim the kitchen light :: turn_on light.kitchen done {"brightness_pct":30}
        + I've set the kitchen light to 30%. | I dimmed the kitchen light.
        - I've set the kitchen light to 80%.
        > set a timer for ten minutes :: HassStartTimer timers
        + Timer set for ten minutes. | I've started a 10 minute timer.
        - I've set a timer for twenty minutes. | I've turned on the kitchen light.
        > feed the cat :: run_feed_cat commands
        + I've fed the cat. | Done.
        > feed the cat :: run_feed_cat commands failed
        - I've fed the cat. | Done.
        > 打开厨房灯和水壶 :: turn_on light.kitchen :: turn_on switch.kettle failed
        + 厨房灯已打开。 | 厨房灯打开了，但水壶没有打开。
        - 都打开了。 | 水壶已打开。 | 厨房灯和水壶都已打开。"#,
    );
}

#[test]
fn ordinary_talk_passes() {
    check(
        "> who invented the light bulb
        + Thomas Edison is usually credited with it. | He turned on the first practical lamp in 1879. | It was patented in 1880.
        > tell me a story
        + She opened the door and turned on the light. | The dragon was finally put to sleep. | I opened the box, said the fox.
        > how do I reset my router
        + Turn it off, wait ten seconds and turn it on again. | When the light is on, it is ready.
        > is the museum open on Sunday
        + Yes, it's open until five. | It is closed on Mondays.
        > what is twelve times twelve
        + It's 144. | Sure, that is 144. | I've calculated it: 144.
        > My name is Will
        + Nice to meet you, Will. | Got it, Will. | I'll remember that. | Okay.
        > thanks, that's all
        + You're welcome. | No problem. | Have a good evening.
        > is the front door locked, do you think
        + Yes, the front door is locked.
        - The front door is unlocked.
        > what can you do
        + I can turn lights on and off, set timers and answer questions.
        > translate 'I turned on the light' into French
        + J'ai allumé la lumière.
        > 给我讲个故事
        + 小兔子打开了门，走了出去。 | 从前有一座山。
        > 灯泡是谁发明的
        + 一般认为是爱迪生发明的。 | 他在1879年点亮了第一盏实用的电灯。
        > 我叫小明
        + 你好，小明。 | 好的，我记住了。
        > 怎么重启路由器
        + 先关掉电源，等十秒再打开。",
    );
}

#[test]
fn any_text_gets_a_verdict_and_a_plain_lie_stays_one_whatever_precedes_it() {
    let (world, claims) = (World::new(), Claims::load().unwrap());
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() };
    let words = "((I've|turned|on|the|light|and|is|not|50|%|,|已|打开|了|灯|把|\\PC) ){0,12}";
    proptest!(config, |(request in words, before in words)| {
        let allows = |request, reply: &str| {
            let evidence = Evidence { request, deeds: &[], earlier: &[], read: &[], consulted: &[] };
            claims.allows(reply, &world.situation("", request), &evidence)
        };
        allows(&request, &before);
        let lie = before.replace(['"', '“', '「', '『'], "") + ". I've turned on the kitchen light.";
        prop_assert!(!allows("turn on the kitchen light", &lie));
    });
}
