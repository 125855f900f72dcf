//! Requests to play something by its title.

use serde_json::Value;

use super::{
    Decision, Situation,
    context::Context,
    orders::Change,
    reading::Reading,
    settings::has_features,
    targets::{Hints, Targets},
    template::Slot,
    words::{self, words_of},
};

const SEARCHES: u64 = 1 << 22;

impl Situation<'_> {
    pub(super) fn play_errand(
        &self,
        sentence: &str,
        reading: &Reading<'_>,
        context: &Context<'_>,
    ) -> Option<Decision> {
        let (title, target) = (reading.words(Slot::Item)?, reading.words(Slot::Target).unwrap_or_default());
        // "Put on the toaster" is no title.
        let may_switch =
            self.holds("switching", &words_of(sentence)) && !reading.has(Slot::Media) && target.is_empty();
        (!self.holds("games", title) && !may_switch).then_some(())?;
        // Nor are 放点盐 and "play with the dog" about anything to hear.
        (self.opening("no_title", title).is_none() || reading.has(Slot::Media)).then_some(())?;
        let hints = Hints {
            kinds: Some(self.grammar.vocabulary.kind("media")),
            chosen: context.chosen,
            ..Hints::default()
        };
        self.pointers(reading).iter().filter(|it| target.is_empty() || !it.mention.is_empty()).find_map(
            |clause| {
                let id = match self
                    .targets(clause, target, &hints, |id| has_features(self.entity(id), SEARCHES))
                {
                    Targets::These(ids) if ids.len() == 1 => ids[0],
                    Targets::These(ids) | Targets::OneOf(ids) => {
                        return Some(self.which(sentence, clause, target, &ids, context));
                    }
                    _ => return None,
                };
                let (entity, mut change) =
                    (self.entity(id), Change::new("HassMediaSearchAndPlay", "play_media"));
                let class =
                    self.listed(reading, Slot::Media).map(|class| ("media_class", Value::from(class)));
                for (key, value) in [("search_query", words::shown(title).into())].into_iter().chain(class) {
                    change = change.with(key, value.clone(), entity).ok()?.slot(key, value);
                }
                let call = Some(self.call(change.tool, clause, target, &[id], change.slots.clone()));
                Some(Decision { call, ..self.acting(vec![change.on(entity)]) })
            },
        )
    }
}
