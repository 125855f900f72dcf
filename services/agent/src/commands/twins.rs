//! One device that the home lists twice, as when two integrations know it.

use std::collections::HashSet;

use super::{Situation, inventory::ThingId};

impl Situation<'_> {
    /// Adds the other entries of the same devices, and puts all in order.
    pub(super) fn add_twins(&self, ids: &mut Vec<ThingId>) {
        let identity = |id: &ThingId| (self.thing(*id).first_namesake, self.thing(*id).area);
        let known = HashSet::<_>::from_iter(ids.iter().map(identity));
        let firsts = HashSet::<_>::from_iter(known.iter().map(|(first, _)| *first));
        let names = firsts.into_iter().filter_map(|first| self.thing(first).names.first());
        let namesakes = names.flat_map(|name| self.lexicon.inventory.spelled(name));
        ids.extend(namesakes.filter(|id| known.contains(&identity(id))));
        ids.sort_unstable();
        ids.dedup();
    }

    /// Keeps the entry that works best. A group keeps all that are available, since four bulbs may well have one name.
    pub(super) fn drop_twins(&self, ids: &mut Vec<ThingId>, keeps_available: bool) {
        let is_down = |id: ThingId| self.entity(id).state == "unavailable";
        let mut by_name = Vec::from_iter(ids.drain(..).map(|id| (self.thing(id).first_namesake, id)));
        by_name.sort();
        for namesakes in by_name.chunk_by_mut(|a, b| a.0 == b.0) {
            if let [(_, only)] = namesakes {
                ids.push(*only);
                continue;
            }
            namesakes.sort_by_cached_key(|(_, id)| {
                (is_down(*id), self.domain(*id) == "switch", self.thing(*id).area.is_none())
            });
            let mut areas = HashSet::new();
            for &mut (_, id) in namesakes {
                let area = self.thing(id).area;
                let is_twin =
                    areas.contains(&area) || areas.contains(&None) || (area.is_none() && !areas.is_empty());
                areas.insert(area);
                ids.extend((!is_twin || (keeps_available && !is_down(id))).then_some(id));
            }
        }
        ids.sort_unstable();
    }
}
