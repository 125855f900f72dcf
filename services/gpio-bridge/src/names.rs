//! Tool names that the bus and every model provider take, from names in any script.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use steward_kit::text;
use steward_proto::v1::Tool;

/// Leaves room for a suffix within the limit of 64.
const MAX_STEM: usize = 54;

/// Makes each name legal and unique, and leaves each token to the first tool that has it.
pub fn settle(tools: &mut [Tool]) {
    let stems: Vec<_> = tools.iter().map(|tool| legal(&tool.name)).collect();
    let mut tokens = HashSet::new();
    for (tool, stem) in tools.iter_mut().zip(&stems) {
        let is_shared = stems.iter().filter(|other| *other == stem).count() > 1;
        // A count would pass to another command when the file is reordered, and approvals go by name.
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&tool.name) as u32;
        tool.name = if is_shared && *stem != tool.name { format!("{stem}_{hash:08x}") } else { stem.clone() };
        if !tokens.insert(tool.token.clone()) {
            tool.token.clear();
        }
    }
}

fn legal(name: &str) -> String {
    let spell = |letter: char| match text::han_sound(letter) {
        Some(syllable) => format!("_{}_", syllable.replace('ü', "v")),
        None => letter.to_string(),
    };
    let spelled: String = name.chars().map(spell).collect();
    let words = spelled.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").chars().take(MAX_STEM).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use steward_proto::ToolName;

    use super::*;

    fn names<'a>(tokens: impl Iterator<Item = &'a String>) -> Vec<String> {
        let tool = |token| Tool { name: format!("run_{token}"), ..Tool::default() };
        let mut tools: Vec<_> = tokens.map(tool).collect();
        settle(&mut tools);
        tools.into_iter().map(|tool| tool.name).collect()
    }

    #[test]
    fn names_stay_readable() {
        let tokens = ["raise servo", "light_on", "打开LED"].map(String::from);
        assert_eq!(names(tokens.iter()), ["run_raise_servo", "run_light_on", "run_da_kai_LED"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn names_are_legal_and_unique_in_any_order(
            tokens in prop::collection::btree_set("[a_ .灯登绿é]{1,3}|a{60}[ab]|.{1,80}", 1..20),
        ) {
            let forward = names(tokens.iter());
            prop_assert!(forward.iter().all(|name| name.parse::<ToolName>().is_ok()), "{:?}", forward);
            prop_assert_eq!(HashSet::<_>::from_iter(&forward).len(), tokens.len());
            prop_assert!(forward.iter().eq(names(tokens.iter().rev()).iter().rev()));
        }
    }
}
