use super::Reading;

/// Each sentence may mean every other on its line, and none on another line.
fn check(lines: &[&str]) {
    let sentences =
        lines.iter().enumerate().flat_map(|(line, all)| all.split(" | ").map(move |one| (line, one)));
    let readings = Vec::from_iter(sentences.map(|(line, text)| (line, text, Reading::of(text))));
    let mut mistakes = Vec::new();
    for (index, (line, text, reading)) in readings.iter().enumerate() {
        for (other_line, other_text, other) in &readings[..index] {
            if reading.may_mean(other) != (line == other_line) {
                mistakes.push(format!("{text} / {other_text}"));
            }
        }
    }
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
fn opposites_stay_apart_in_and_across_languages() {
    check(&[
        "turn on the light | Could you switch the lamp on? | lights on | 打开灯 | 请把燈打開 | 能帮我开一下灯吗",
        "turn off the light | kill the lights | lights out | 关闭灯 | 把灯关了 | 可不可以关灯",
        "don't turn on the light | never switch on the light | 别开灯 | 不要打开灯",
        "do not turn off the light | 别关灯",
        "turn on the fan | start the fan | 打开风扇",
        "turn off the fan | stop the fan | 把风扇停了",
        "turn on the kitchen light | 打开厨房的灯",
        "turn on the hallway light | 打开玄关的灯",
        "turn off the light on the desk | 关掉书桌的灯",
        "turn on the light and turn off the fan",
        "turn off the light and turn on the fan",
        "raise the servo | move the servo up | 抬起舵机 | 把舵机升起来",
        "lower the servo | servo down | 放下舵机",
        "turn the servo left | 舵机向左转",
        "turn the servo right | 舵机向右转",
        "open the curtains | 拉开窗帘",
        "close the curtains | 拉上窗帘",
        "stop the curtains",
        "lock the door | 把门锁上 | 锁门",
        "unlock the door | 把门解锁 | 打开门锁",
        "turn the volume up | louder | 大声一点 | 调高音量",
        "turn the volume down | quieter | 小声一点",
    ]);
}

#[test]
fn a_question_or_a_remark_is_not_an_order() {
    for (order, others) in [
        (
            "turn on the light",
            "is the light on? | did you turn on the light | the light is on | who turned on the light \
             | how do I turn on the light | can you tell me if the light is on | I turned on the light \
             | can you check the light is on | should I turn on the light | turn on the light tomorrow \
             | 灯开着吗 | 灯开了吗 | 灯开了没有 | 灯开没开 | 灯是不是开的 | 谁打开了灯 | 怎么开灯 | 灯已经打开了 \
             | 帮我看看灯开了吗 | 要不要开灯 | 请问灯打开了吗",
        ),
        ("feed the cat", "did you feed the cat | when do I feed the cat | what do I feed the cat | 喂猫了吗"),
    ] {
        others.split(" | ").for_each(|other| check(&[order, other.trim()]));
    }
}

#[test]
fn numbers_and_question_words_must_agree() {
    check(&[
        "set it to 25 degrees | set it to twenty-five degrees | 调到二十五度",
        "set it to 26 degrees",
        "set it to -25 degrees | 调到零下25度",
        "set it to 2.5 degrees | 调到二点五度",
    ]);
    check(&[
        "where is the meeting | 会议在哪里",
        "when is the meeting | 会议是什么时候",
        "why is the meeting",
    ]);
    check(&["what time do you open | 你们几点开门", "what time do you close | 你们几点关门"]);
    check(&["pair the headphones", "unpair the headphones"]);
}

#[test]
fn a_word_that_only_looks_like_a_cue_is_none() {
    check(&[
        "what time is it | what time is it right now | the time, please | 请问现在几点了 | 你知道几点了吗",
    ]);
    check(&["what's on my screen | describe my screen | 屏幕上有什么"]);
    check(&["tell me a joke | 讲一个关于别人的笑话 | 说个笑话让我开心一下"]);
}

proptest::proptest! {
    #[test]
    fn any_sentence_may_mean_itself(text in "(please|can you|on|hundred|not|[ ^$'.1吗不开灯一百请]|\\PC){0,12}") {
        assert!(Reading::of(&text).may_mean(&Reading::of(&text)));
    }
}
