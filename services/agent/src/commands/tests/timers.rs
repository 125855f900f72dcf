//! The sentences that call a tool. It is 15:05 on Monday, 2 March 2026.

use serde_json::Value;

use super::*;

/// The tool and its arguments as `key=value`, or nothing if no tool is called.
fn call_for(situation: &Situation<'_>, sentence: &str) -> String {
    let decision = situation.decide(sentence, None, None);
    let Some(call) = decision.call.filter(|_| decision.step == Step::CallTool) else { return String::new() };
    assert_eq!(decision.route, Route::Builtin);
    let arguments: serde_json::Map<String, Value> = serde_json::from_str(&call.arguments_json).unwrap();
    let pairs = arguments.iter().map(|(key, value)| format!(" {key}={value}").replace('"', ""));
    call.name + &String::from_iter(pairs)
}

/// Each line has sentences, which ` / ` separates, then `=>` and the call that each of them makes.
#[track_caller]
fn check_at(hour: i8, table: &str) {
    let (world, mut wrong) = (World::new(), Vec::new());
    for (sentences, wanted) in table.lines().map(|line| line.trim().split_once(" =>").unwrap()) {
        for sentence in sentences.split(" / ") {
            let mut situation = world.situation("", sentence);
            situation.now = situation.now.with().hour(hour).build().unwrap();
            let got = call_for(&situation, sentence);
            if got != wanted.trim() {
                wrong.push(format!("{sentence:?}: wanted {wanted:?}, got {got:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn timers_are_started() {
    check_at(
        15,
        "Set a timer for two and a half hours. / 定一个两个半小时的计时器 / 倒计时两个半小时 => HassStartTimer hours=2 minutes=30
        could you start a half hour timer please / wake me up in half an hour / 定个半小时的闹钟 / 半小时后叫我 => HassStartTimer minutes=30
        set a second timer for an hour and a half / 定一个半小时的计时器 => HassStartTimer hours=1 minutes=30
        帮我计时一分半 / count down a minute and a half => HassStartTimer minutes=1 seconds=30
        计时七十分钟 / 70-minute timer => HassStartTimer minutes=70
        start an egg timer for 6 minutes / set a 6 min timer for the egg => HassStartTimer minutes=6 name=egg
        设一个十分钟三文鱼计时器 / 给三文鱼定时十分钟 => HassStartTimer minutes=10 name=三文鱼
        remind me in ten minutes to call Ann, please / remind me to call Ann in 10 minutes => HassStartTimer minutes=10 message=call Ann
        十分钟后提醒我刷牙 / 提醒我十分钟以后刷牙，好吗？ => HassStartTimer minutes=10 message=刷牙
        switch the kettle off in 3 minutes / in three minutes, switch the kettle off => HassStartTimer minutes=3 conversation_command=switch the kettle off
        五分钟后关闭水壶 => HassStartTimer minutes=5 conversation_command=关闭水壶",
    );
}

#[test]
fn timers_are_found_and_changed() {
    check_at(
        15,
        "stop the timer / turn the timer off / 关掉计时器 / 把定时器关了 => HassCancelTimer
        delete my office timer / 取消书房的计时器 => HassCancelTimer area=Office
        cancel the ten minute rice timer => HassCancelTimer start_minutes=10 name=rice
        clear my timers / 计时器全部取消 => HassCancelAllTimers
        add 2 more minutes to the rice timer / extend the timer called rice by two minutes => HassIncreaseTimer minutes=2 name=rice
        再加五分钟 / add another five minutes => HassIncreaseTimer minutes=5
        take a minute off the timer / 计时器减少一分钟 => HassDecreaseTimer minutes=1
        put the timer on hold / 暂停一下计时器 => HassPauseTimer
        continue the timer / 继续计时 => HassUnpauseTimer
        How much time is left? / are there any timers running / what's left on my timer / 计时器还剩几分钟 => HassTimerStatus
        米饭的计时器还有多久 => HassTimerStatus name=米饭",
    );
}

#[test]
fn alarms_get_the_time_that_is_meant() {
    check_at(
        15,
        "wake me at seven thirty / set an alarm for 7:30 a.m. / 七点半叫我起床 / 定一个早上七点半的闹钟 => SetAlarm time=07:30
        七点叫我 / set an alarm for seven => SetAlarm time=19:00
        set my alarm for 6 tomorrow / wake me up tomorrow morning at six / 明早六点叫我 => SetAlarm time=06:00 date=2026-03-03
        remind me to pay the rent tomorrow at 5 / remind me tomorrow to pay the rent at 5pm => SetAlarm message=pay the rent time=17:00 date=2026-03-03
        今晚十二点提醒我给爸爸打电话 => SetAlarm message=给爸爸打电话 time=00:00 date=2026-03-03
        提醒我周五中午一点一起吃饭 => SetAlarm message=一起吃饭 time=13:00 date=2026-03-06
        wake me on Monday at 8 => SetAlarm time=08:00 date=2026-03-09
        wake me at 8 on Mondays / 每周一八点叫我 => SetAlarm time=08:00 repeat=[mon]
        wake me at quarter to seven on weekdays / 工作日六点四十五叫醒我 => SetAlarm time=06:45 repeat=[mon,tue,wed,thu,fri]
        what alarms do I have / 我定了几点的闹钟 => ListAlarms kind=alarm
        cancel my 7 o'clock alarm / 取消七点的闹钟 => CancelAlarm kind=alarm twelve_hour=true time=07:00
        cancel tomorrow's alarm / 把明天的闹钟关了 => CancelAlarm kind=alarm date=2026-03-03
        cancel the reminder about the rent => CancelAlarm message=the rent kind=reminder
        delete my reminders / 删除所有提醒 => CancelAlarm kind=reminder all=true",
    );
    check_at(22, "七点叫我 / set an alarm for seven => SetAlarm time=07:00");
    check_at(0, "wake me tomorrow at 7 / 明天早上七点叫我 => SetAlarm time=07:00 date=2026-03-02");
}

#[test]
fn sight_is_asked_for() {
    check_at(
        15,
        "What do you see? / what is this / What's in front of you? / 你看到了什么 / 这是什么 => vision
        What's on my screen? / 我的屏幕上有什么 => screen",
    );
}

#[test]
fn negations_remarks_and_what_is_unsure_call_nothing() {
    check_at(
        15,
        "stop / cancel / 停止 / 取消 / don't set a timer for 5 minutes / I set a timer for 5 minutes / how do I cancel the timer =>
        don't turn on the kettle in 5 minutes / the train leaves in 5 minutes / set a timer for / set a second timer =>
        remind me to vote on the third of June at 5 / cancel the last timer / what is this song =>
        不要取消计时器 / 别把计时器设置十分钟 / 怎么设置计时器 / 你七点叫我了吗 / 十分钟后下雨 / 不用七点叫我 =>",
    );
}

#[test]
fn a_device_that_is_called_a_timer_is_still_switched() {
    let mut world = World::new();
    world.home.entities.get_mut("switch.kettle").unwrap().aliases.push("Pool Timer".into());
    world.lexicon = Lexicon::of(&world.home, &world.grammar);
    world.check("", &[("turn off the pool timer", "turn_off switch.kettle")]);
}

#[test]
fn the_number_of_a_delay_is_never_cut() {
    let world = World::new();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() };
    let frames = [
        "把水壶打开，#分钟后关掉",
        "打开水壶#分钟以后关",
        "水壶开个#分钟就好",
        "水壶#分钟后关",
        "过#分钟关水壶",
    ];
    proptest!(config, |(minutes in 1..100_usize, frame in proptest::sample::select(frames.to_vec()))| {
        let digits = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
        let tens = match minutes / 10 {
            0 => String::new(),
            1 => "十".into(),
            tens => format!("{}十", digits[tens]),
        };
        let sentence = frame.replace('#', &(tens + digits[minutes % 10]));
        let decision = world.situation("", &sentence).decide(&sentence, None, None);
        let timer = decision.more.last().map_or(&decision.call, |(call, _)| call).as_ref().unwrap();
        let arguments: Value = serde_json::from_str(&timer.arguments_json).unwrap();
        prop_assert_eq!(&arguments["minutes"], minutes, "{}", sentence);
    });
}

#[test]
fn nothing_that_opens_with_a_negation_calls_a_tool() {
    let world = World::new();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() };
    let words = "((set a|cancel|timer|status|for|5|minutes|wake me at|7\\.|to|计时器|取消|十|分钟|半|个|后|点|叫我|关灯|\\PC) ){0,6}";
    proptest!(config, |(negation in "(don't|do not|never|别|不要) ", sentence in words)| {
        let situation = world.situation("", &sentence);
        situation.decide(&sentence, None, None);
        prop_assert_eq!(call_for(&situation, &(negation + &sentence)), "");
    });
}
