use cue::Kind;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{Effect::*, Event::*, *};

const WOKE: Event = Woke { cue: true, contested: false };
const QUESTION: Event = Answered { follow_up: true, failed: false };

fn words() -> super::Heard {
    super::Heard::Words("lights".into())
}

/// A site with a clock that only moves when told to. Turns are numbered.
struct Site {
    machine: Machine,
    now: Instant,
}

impl Site {
    fn new() -> Self {
        Self { machine: Machine::new(Duration::from_secs(30), Duration::from_secs(30)), now: Instant::now() }
    }

    fn speaking() -> Self {
        let mut site = Self::new();
        for event in [WOKE, Heard(words()), Began, QUESTION] {
            site.on(1, event);
        }
        site
    }

    fn on(&mut self, turn: u8, event: Event) -> Vec<(u8, Effect)> {
        numbered(self.machine.handle(&turn.to_string().parse().unwrap(), event, self.now))
    }

    fn wait(&mut self, seconds: u64) -> Vec<(u8, Effect)> {
        self.now += Duration::from_secs(seconds);
        numbered(self.machine.tick(self.now))
    }
}

fn numbered(effects: Effects) -> Vec<(u8, Effect)> {
    effects.into_iter().map(|(id, effect)| (id.to_string().parse().unwrap(), effect)).collect()
}

#[test]
fn the_follow_up_opens_only_when_late_speech_has_been_played() {
    let mut site = Site::new();
    assert_eq!(site.on(1, WOKE), [(1, Cue(Kind::Woke))]);
    assert_eq!(site.on(1, Heard(words())), [(1, Cue(Kind::Understood)), (1, Think(words()))]);
    assert_eq!(site.on(1, Began), [(1, Speak(Output::Loudspeaker))]);
    assert_eq!(site.on(1, QUESTION), []);
    assert_eq!(site.wait(3), []);
    assert_eq!(site.on(1, SynthesisEnded { failed: false }), []);
    assert_eq!(site.on(1, PlaybackEnded(End::Finished)), [(1, FollowUp), (1, Finish(End::Finished))]);
    assert_eq!(site.machine.deadline(), None);
}

#[test]
fn when_nothing_is_said_the_site_goes_idle_in_silence() {
    let mut site = Site::new();
    site.on(1, WOKE);
    assert_eq!(site.on(1, Heard(super::Heard::Nothing)), [(1, Finish(End::NothingSaid))]);
}

#[test]
fn a_wake_phrase_cancels_speech_before_anything_else() {
    let mut site = Site::speaking();
    assert_eq!(site.on(2, Woke { cue: true, contested: true }), [(1, Cancel)]);
    assert_eq!(site.on(1, PlaybackEnded(End::Interrupted)), [(1, Finish(End::Interrupted))]);
}

#[test]
fn an_action_under_way_is_recorded_but_not_spoken_after_an_interruption() {
    let mut site = Site::new();
    site.on(1, WOKE);
    site.on(1, Heard(words()));
    assert_eq!(site.on(2, WOKE), [(1, Cancel), (2, Cue(Kind::Woke))]);
    assert_eq!(site.on(1, Began), []);
    assert_eq!(site.on(1, QUESTION), [(1, Finish(End::Interrupted))]);
}

#[test]
fn a_reply_that_is_interrupted_while_it_is_written_awaits_the_work_and_the_player() {
    for [first, second] in
        [[QUESTION, PlaybackEnded(End::Interrupted)], [PlaybackEnded(End::Interrupted), QUESTION]]
    {
        let mut site = Site::new();
        for (turn, event) in [(1, WOKE), (1, Heard(words())), (1, Began), (2, WOKE)] {
            site.on(turn, event);
        }
        assert_eq!(site.on(1, first), []);
        assert_eq!(site.on(1, second), [(1, Finish(End::Interrupted))]);
    }
}

#[test]
fn the_work_goes_on_when_its_speech_is_lost() {
    let mut site = Site::new();
    for event in [WOKE, Heard(words()), Began] {
        site.on(1, event);
    }
    assert_eq!(site.on(1, SynthesisEnded { failed: true }), []);
    assert_eq!(site.on(1, QUESTION), [(1, Cancel), (1, Cue(Kind::Error)), (1, Finish(End::Failed))]);
}

#[test]
fn a_contested_turn_acts_only_once_it_has_won() {
    for (won, effects) in
        [(true, [Cue(Kind::Understood), Think(words())]), (false, [Cancel, Finish(End::OtherRoom)])]
    {
        let mut site = Site::new();
        assert_eq!(site.on(1, Woke { cue: true, contested: true }), []);
        assert_eq!(site.on(1, Heard(words())), []);
        assert_eq!(site.on(1, Verdict { won }), effects.map(|effect| (1, effect)));
    }
}

#[test]
fn a_dead_player_does_not_hold_the_site() {
    let mut site = Site::speaking();
    site.on(1, SynthesisEnded { failed: false });
    assert_eq!(site.wait(4), [(1, Cancel), (1, Cue(Kind::Error)), (1, Finish(End::Failed))]);
}

fn any_event() -> impl Strategy<Value = Event> {
    let ends = prop::sample::select(vec![End::Finished, End::Interrupted, End::Failed]);
    prop_oneof![
        any::<(bool, bool)>().prop_map(|(cue, contested)| Woke { cue, contested }),
        prop::sample::select(vec![Output::Loudspeaker, Output::Stream, Output::Recording, Output::TextOnly])
            .prop_map(Opened),
        any::<bool>().prop_map(|won| Verdict { won }),
        prop::sample::select(vec![words(), words(), super::Heard::Nothing, super::Heard::Failed])
            .prop_map(Heard),
        any::<bool>().prop_map(|ring| Announced { ring }),
        Just(Began),
        any::<[bool; 2]>().prop_map(|[follow_up, failed]| Answered { follow_up, failed }),
        any::<bool>().prop_map(|failed| SynthesisEnded { failed }),
        ends.prop_map(PlaybackEnded),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1_000, ..ProptestConfig::default() })]

    #[test]
    fn every_turn_ends_once_thinks_at_most_once_and_never_speaks_after_a_cancel(
        steps in prop::collection::vec((any_event(), prop::bool::weighted(0.2), prop_oneof![9 => Just(0), 1 => 0..40u64]), 0..80),
    ) {
        let (mut site, mut effects, mut turns) = (Site::new(), Vec::new(), 0u8);
        for (event, is_stale, seconds) in steps {
            let begins = matches!(event, Woke { .. } | Opened(_) | Announced { .. });
            turns += u8::from(begins);
            effects.extend(site.on(turns.saturating_sub(u8::from(is_stale && !begins)), event));
            effects.extend(site.wait(seconds));
        }
        effects.extend(site.wait(3_600));
        prop_assert_eq!(site.machine.deadline(), None);
        for turn in 1..=turns {
            let own: Vec<_> = effects.iter().filter(|(id, _)| *id == turn).map(|(_, effect)| effect).collect();
            prop_assert_eq!(own.iter().position(|effect| matches!(effect, Finish(_))), Some(own.len() - 1));
            prop_assert!(own.iter().filter(|effect| matches!(effect, Think(_))).count() <= 1);
            let mut after_cancel = own.iter().skip_while(|effect| ***effect != Cancel);
            prop_assert!(!after_cancel.any(|effect| matches!(effect, Speak(_) | Think(_) | FollowUp)));
        }
    }
}
