use proptest::{prelude::*, test_runner::RngSeed};
use steward_proto::v1::Tool;

use super::*;

fn tools() -> Vec<Tool> {
    let schema = r#"{"properties": {"name": {"type": "string"}, "level": {"type": "integer"}}}"#;
    ["set_light", "get_time"]
        .map(|name| Tool { name: name.into(), parameters_json: schema.into(), ..Tool::default() })
        .into()
}

fn content(text: &str) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": {"content": text}}]}))
}

/// What was spoken, and the message.
fn read<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> (String, Result<ModelMessage, Failure>) {
    let tools = tools();
    let mut reader = Reader::new(&Request { messages: Vec::new(), tools: &tools, may_call: true }, false);
    let mut spoken = String::new();
    let mut speak = |text: &str| spoken += text;
    let read = chunks.into_iter().try_for_each(|chunk| reader.read(chunk, &mut speak).map(drop));
    let message = read.and_then(|()| reader.finish("here", &mut speak)).map(|reply| reply.message);
    (spoken, message)
}

fn calls_of(message: &ModelMessage) -> String {
    Vec::from_iter(message.calls.iter().map(|call| format!("{} {}", call.name, call.arguments_json)))
        .join("; ")
}

/// What was spoken, the calls and the reasoning, when the content comes in `parts`.
fn sift(parts: &[String]) -> [String; 3] {
    let events: Vec<_> = parts.iter().map(|part| content(part)).chain(["data: [DONE]\n\n".into()]).collect();
    let (spoken, message) = read(events.iter().map(String::as_bytes));
    let message =
        message.inspect_err(|failure| assert_eq!(failure.kind, ErrorKind::Empty)).unwrap_or_default();
    assert_eq!(spoken.trim_end(), message.text);
    [message.text.clone(), calls_of(&message), message.reasoning]
}

fn characters(text: &str) -> Vec<String> {
    text.chars().map(String::from).collect()
}

const CALL: &str = r#"set_light {"name":"12","level":3}"#;
const BOTH: &str = r#"set_light {"name":"12","level":3}; get_time {}"#;

/// The content, with `@` for the arguments and `§` for a whole call as JSON; what is spoken; the calls.
const LEAKS: &[(&str, &str, &str)] = &[
    ("<think>Hm, 灯 <b>\n§</think>\n\n好的。", "好的。", ""),
    ("One. <THINK>x</THINK>Two.</think>", "One. Two.", ""),
    ("Well. <thought>never closed", "Well.", ""),
    ("[THINK]x[/THINK]Yes.<|im_end|>", "Yes.", ""),
    ("<|channel|>analysis<|message|>x<|end|><|start|>assistant<|channel|>final<|message|>Yes.", "Yes.", ""),
    ("<|channel|>commentary to=functions.set_light <|constrain|>json<|message|>@<|call|>", "", CALL),
    ("Sure. <tool_call>\n§\n</tool_call>Wait.", "Sure. Wait.", CALL),
    (r#"<tool_call>§</tool_call> <tool_call>{"name": "get_time"}"#, "", BOTH),
    (r#"Sure.<tool_call>{"name": "set_light", "arguments": {"name": "x"}"#, "Sure.", ""),
    (r#"Sure.<tool_call>{"name": "unlock", "arguments": {}}</tool_call>"#, "Sure.", ""),
    ("Sure.<tool_ca", "Sure.", ""),
    ("<tool_response>§</tool_response>Done.", "Done.", ""),
    (
        "<tool_call>\n<function=set_light>\n<parameter=name>\n12\n</parameter>\n<parameter=level>\n3\n</parameter>\n\
         </function>\n</tool_call>",
        "",
        CALL,
    ),
    ("<tool_call><function=set_light><parameter=name>12</function></tool_call>", "", ""),
    ("<tool_call><function=set_light><parameter=name>12</parameter>", "", ""),
    ("<function=set_light>@</function>", "", CALL),
    (
        "好。<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>set_light\n```json\n@\n```\
         <｜tool▁call▁end｜><｜tool▁call▁begin｜>get_time<｜tool▁sep｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>请稍等。",
        "好。请稍等。",
        BOTH,
    ),
    (
        r#"<｜DSML｜tool_calls><｜DSML｜invoke name="set_light"><｜DSML｜parameter name="name" string="true">12</｜DSML｜parameter>
        <｜DSML｜parameter name="level" string="false">3</｜DSML｜parameter></｜DSML｜invoke>
        <｜DSML｜invoke name="get_time"></｜DSML｜invoke></｜DSML｜tool_calls>"#,
        "",
        BOTH,
    ),
    (r#"Now.< | DSML | invoke name="get_time"></ | DSML | invoke>"#, "Now.", "get_time {}"),
    (r#"Now.<‖DSML‖tool_calls><‖DSML‖invoke name="set_light">"#, "Now.", ""),
    ("<|FunctionCallBegin|>[§]<|FunctionCallEnd|>", "", CALL),
    ("<|tool_call_begin|>functions.set_light:0<|tool_call_argument_begin|>@<|tool_call_end|>", "", CALL),
    ("[TOOL_CALLS] [§]", "", CALL),
    ("[TOOL_CALLS]set_light[ARGS]@[TOOL_CALLS]get_time[ARGS]{}", "", BOTH),
    (r#"§; {"type": "function", "function": {"name": "get_time", "arguments": "{}"}}"#, "", BOTH),
    (r#"<|python_tag|>{"name": "set_light", "parameters": @}"#, "", CALL),
    ("I will.\n```json\n{ \"tool_calls\": [§] }\n```\nThere.", "I will.\n\nThere.", CALL),
    ("```xml\n<tool_call>§</tool_call>\n```", "", CALL),
    ("Sure. ```tool_code\nprint(set_light(name='x'))\n```", "Sure.", ""),
    (r#"Sure. [set_light(name={"level": 1})]"#, "Sure.", ""),
    (r#"Sure. {"name": "unlock", "arguments": {"door": "}"}}"#, "Sure.", ""),
    ("Sure. {'name': 'set_light', 'arguments': {}}", "Sure.", ""),
];

const ORDINARY: &[&str] = &[
    "3 < 5 and 7 > 2, I <3 you, a<b, and <b>bold</b>.",
    "See [1] and [the manual](x), the set {1, 2}, or `ls`.",
    "```python\nprint(1)\n```\nThat is all.",
    "It is {\"name\": \"Will\", \"age\": 3}, or\n```json\n[{\"a\": 1}]\n```",
    "I think the tool call is {time} <",
];

fn filled_in(content: &str) -> String {
    content
        .replace('§', r#"{"name": "set_light", "arguments": @}"#)
        .replace('@', r#"{"name":"12","level":3}"#)
}

#[test]
fn reasoning_and_tool_syntax_are_not_spoken_and_whole_calls_are_made() {
    for (content, spoken, calls) in LEAKS {
        let content = filled_in(content);
        for parts in [vec![content.clone()], characters(&content)] {
            assert_eq!(sift(&parts)[..2], [*spoken, *calls], "{content}");
        }
    }
}

#[test]
fn ordinary_text_is_spoken_unchanged() {
    for text in ORDINARY {
        assert_eq!(sift(&characters(text)), [*text, "", ""]);
    }
}

#[test]
fn ordinary_text_is_not_held_back() {
    for text in
        ["H", "The light is on.", "3 < 5", "See [1]", "set_light", "a {b", "`ls` it", "<think>x</think>好"]
    {
        assert_eq!(read([content(text).as_bytes()]).0, text.trim_start_matches("<think>x</think>"));
    }
}

#[test]
fn fragments_are_joined_however_they_are_labelled() {
    let part = |index: Option<u8>, id: &str, name: &str, arguments: &str| json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
    let (zero, one) = (Some(0), Some(1));
    let cases = [
        (
            "interleaved",
            vec![part(zero, "x", "a", "{\"n\""), part(one, "y", "b", ""), part(zero, "", "", ":1}")],
        ),
        (
            "no index",
            vec![part(None, "x", "a", "{\"n\""), part(None, "", "", ":1}"), part(None, "y", "b", "{}")],
        ),
        ("no labels", vec![part(None, "", "a", "{\"n\":1}"), part(None, "", "b", "{}")]),
        (
            "one index",
            vec![part(zero, "x", "a", "{\"n\":1}"), part(zero, "y", "b", "{"), part(zero, "", "", "}")],
        ),
        ("one id", vec![part(zero, "x", "a", "{\"n\":1}"), part(one, "x", "b", "{}")]),
        (
            "repeated labels",
            vec![part(one, "x", "a", "{\"n\""), part(one, "x", "a", ":1}"), part(zero, "y", "b", "")],
        ),
        (
            "fresh ids",
            vec![part(zero, "x", "a", "{\"n\""), part(zero, "z", "", ":1}"), part(one, "y", "b", "")],
        ),
        (
            "placeholder",
            vec![part(zero, "x", "a", "{}"), part(zero, "", "", "{\"n\":1}"), part(one, "y", "b", "")],
        ),
        (
            "restated",
            vec![
                part(zero, "x", "a", "{\"n\":1}"),
                part(zero, "x", "a", "{\"n\":1}"),
                part(one, "", "b", ""),
            ],
        ),
        ("object", vec![json!({"function": {"name": "a", "arguments": {"n": 1}}}), part(None, "", "b", "")]),
    ];
    for (case, fragments) in cases {
        let event =
            |fragment| format!("data: {}\n\n", json!({"choices": [{"delta": {"tool_calls": [fragment]}}]}));
        let stream: String = fragments.iter().map(event).chain(["data: [DONE]".into()]).collect();
        let message = read([stream.as_bytes()]).1.unwrap();
        assert_eq!(calls_of(&message), r#"a {"n":1}; b {}"#, "{case}");
        assert!(
            message.calls[0].id != message.calls[1].id
                && message.calls.iter().all(|call| !call.id.is_empty())
        );
    }
}

#[test]
fn sizes_are_bounded() {
    let call = |index| json!({"index": index, "function": {"name": "a"}});
    let calls = json!({"choices": [{"delta": {"tool_calls": Vec::from_iter((0..200).map(call))}}]});
    for (stream, limit) in [
        (content(&"word ".repeat(1_000)).repeat(60), "256 KiB"),
        (format!("data: {}", "x".repeat(3 << 20)), "2 MiB"),
        (format!("data: {calls}\n\n"), "128 calls"),
    ] {
        let error = read([stream.as_bytes()]).1.unwrap_err().into_error("m", &[]);
        assert!(error.to_string().contains(limit), "{error}");
    }
}

const STREAM: &str = "\u{feff}: ping\r\n\r\nevent: x\rid: 1\r\ndata:{\"choices\":[{\"delta\":{\"content\":\"客厅 😀\"}}]}\n\
    data: {\"choices\":\r\ndata: [{\"delta\":{\"function_call\":{\"name\":\"a\",\"arguments\":\"{}\"}}}]}\r\n\r\n\
    data: ping\n\ndata: {\"choices\":[{\"finish_reason\":\"function_call\"}]}";

#[test]
fn a_stream_that_ends_early_is_a_failure() {
    for end in 0..STREAM.len() {
        assert_eq!(read([&STREAM.as_bytes()[..end]]).1.unwrap_err().kind, ErrorKind::Broken, "{end}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1_000, ..ProptestConfig::default() })]

    #[test]
    fn where_the_bytes_are_cut_changes_nothing(mut cuts in prop::collection::vec(0..STREAM.len(), 0..40)) {
        cuts.extend([0, STREAM.len()]);
        cuts.sort_unstable();
        let (spoken, message) = read(cuts.windows(2).map(|ends| &STREAM.as_bytes()[ends[0]..ends[1]]));
        prop_assert_eq!([spoken, calls_of(&message.unwrap())], ["客厅 😀", "a {}"]);
    }

    /// On scraps of every syntax, put together at random.
    #[test]
    fn where_the_content_is_cut_changes_nothing(
        scraps in prop::collection::vec((0..LEAKS.len() + ORDINARY.len(), 0..60_usize, 0..200_usize), 1..5),
        size in 1..12_usize,
    ) {
        let samples: Vec<_> = LEAKS.iter().map(|leak| leak.0).chain(ORDINARY.iter().copied()).collect();
        let scrap = |&(sample, start, length): &(usize, usize, usize)| {
            characters(&filled_in(samples[sample])).into_iter().skip(start.saturating_sub(30)).take(length)
        };
        // After one thought, a closing tag does not take back what was said.
        let all: Vec<_> = characters("<think>x</think>").into_iter().chain(scraps.iter().flat_map(scrap)).collect();
        let parts: Vec<_> = all.chunks(size).map(<[String]>::concat).collect();
        prop_assert_eq!(sift(&parts), sift(&[all.concat()]));
    }
}
