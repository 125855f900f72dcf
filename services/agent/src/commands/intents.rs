//! From a model's call of one of the home's tools to actions. What is unsure goes back to the model.

use serde_json::{Map, Value};
use steward_kit::home::service_for;
use steward_proto::{
    domain_of,
    v1::{Action, Entity, HomeIntent},
};

use super::{
    Situation,
    attributes::attribute,
    changes::MAX_ACTIONS,
    selection::{Named, Selection, domains_of, is_given},
    settings,
    targets::{ONE_AT_A_TIME, narrow},
};

#[derive(Debug, PartialEq)]
pub struct Planned {
    pub actions: Vec<Action>,
    /// The actions let people in, so this is asked first.
    pub question: Option<String>,
}

/// An argument that goes into the service's data.
struct Setting<'a> {
    slot: &'a str,
    key: &'a str,
    given: &'a Value,
}

impl<'a> Situation<'a> {
    /// The error is for the model, and says what would do instead.
    pub fn plan(&self, intent: &HomeIntent, arguments: &Map<String, Value>) -> Result<Planned, String> {
        let slots: Vec<&str> = intent.data_keys.keys().map(String::as_str).collect();
        let selection = self.selection(arguments, &slots)?;
        let settings = settings_in(intent, arguments)?;
        let service = |entity: &Entity| {
            let domain = domain_of(&entity.entity_id);
            // Reading attributes is slow, and most entities are of another domain.
            intent.services.get(domain)?;
            service_for(intent, domain, attribute(entity, "supported_features").as_u64())
                .filter(|_| settings.iter().all(|setting| settings::is_supported(setting.key, entity)))
        };

        let named = self.named(&selection);
        let able: Vec<_> =
            named.entities.iter().copied().filter(|entity| service(entity).is_some()).collect();
        if named.entities.is_empty() {
            return Err(self.nothing_matches(&selection));
        } else if able.is_empty() {
            return Err(format!("not supported by {}", self.choices(&named.entities)));
        }
        let entities = self.settle(intent, &selection, Named { entities: able, ..named })?;
        if entities.len() > MAX_ACTIONS {
            return Err(format!(
                "{} devices match, and the limit is {MAX_ACTIONS}; give an area",
                entities.len()
            ));
        }

        let mut actions = Vec::new();
        for entity in &entities {
            let mut data: Map<_, _> = serde_json::from_str(&intent.data_json).unwrap_or_default();
            for Setting { slot, key, given } in &settings {
                let value = settings::value_for(key, given, entity).map_err(|wanted| {
                    format!("for {}, `{slot}` must be {wanted}", self.choices(&[entity]))
                })?;
                data.insert(key.to_string(), value);
            }
            actions.push(Action {
                entity_id: entity.entity_id.clone(),
                service: service(entity).unwrap_or_default().into(),
                data_json: Value::Object(data).to_string(),
            });
        }
        Ok(Planned { question: self.question_before(&actions), actions })
    }

    /// Which of the entities that could be meant are meant.
    fn settle(
        &self,
        intent: &HomeIntent,
        selection: &Selection,
        named: Named<'a>,
    ) -> Result<Vec<&'a Entity>, String> {
        let Named { mut entities, is_group, has_kind, mut is_placed, means_all } = named;
        let has_domain = !selection.domains.is_empty();
        let is_vague = !has_kind && !has_domain && selection.classes.is_empty();
        let is_of = |entities: &[&Entity], domain| {
            entities.iter().all(|entity| domain_of(&entity.entity_id) == domain)
        };
        // "On" and "off" apply to nearly everything, and only lights go without saying.
        if is_vague
            && intent.data_keys.is_empty()
            && intent.services.len() > 1
            && !(is_placed && is_of(&entities, "light"))
        {
            let domains = domains_of(entities.into_iter());
            return Err(format!("no target is given. Give a name, or a domain out of [{domains}]"));
        }

        let is_everywhere = means_all || (selection.name.is_none() && has_domain && !is_placed);
        narrow(&mut entities, |entity| {
            !intent.preferred_state.is_empty() && entity.state == intent.preferred_state
        });
        if !is_placed && !is_everywhere {
            is_placed = narrow(&mut entities, |entity| self.here.is_some_and(|here| entity.area == here.id));
        }
        let mut ids = self.things_of(&Vec::from_iter(entities.iter().map(|entity| entity.entity_id.clone())));
        self.drop_twins(&mut ids, is_group || is_everywhere);
        entities = self.entities(&ids);
        let is_mixed =
            is_vague && !is_of(&entities, entities.first().map_or("", |first| domain_of(&first.entity_id)));
        let are_alike =
            !is_mixed && !entities.iter().any(|entity| ONE_AT_A_TIME.contains(&domain_of(&entity.entity_id)));
        if entities.len() == 1 || (are_alike && (is_everywhere || (is_group && is_placed))) {
            return Ok(entities);
        }
        let for_all = if is_group && are_alike { ", or for all of them give only a domain" } else { "" };
        Err(format!("several devices match: {}. Ask which is meant{for_all}", self.choices(&entities)))
    }
}

fn settings_in<'a>(
    intent: &'a HomeIntent,
    arguments: &'a Map<String, Value>,
) -> Result<Vec<Setting<'a>>, String> {
    let setting = |(slot, key): (&'a String, &'a String)| {
        Some(Setting { slot, key, given: arguments.get(slot).filter(|value| is_given(value))? })
    };
    let settings: Vec<_> = intent.data_keys.iter().filter_map(setting).collect();
    let has = |key| settings.iter().any(|setting| setting.key == key);
    if settings.is_empty() && !intent.data_keys.is_empty() {
        Err(format!("give {}", Vec::from_iter(intent.data_keys.keys().map(String::as_str)).join(" or ")))
    } else if has("rgb_color") && has("color_temp_kelvin") {
        Err("give color or temperature, not both".into())
    } else {
        Ok(settings)
    }
}
