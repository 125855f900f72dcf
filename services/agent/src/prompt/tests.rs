use steward_proto::v1::{Area, Device, Entity, HomeChanges, home_changes::Status};

use super::*;

/// Twenty entities in each area. In the first, `devices` are a name, a model and an `entry_type`.
fn home(entities: usize, devices: &[[&str; 3]]) -> Arc<Home> {
    let area = |index| Area { id: format!("a{index}"), name: format!("Room {index}"), ..Area::default() };
    let entity = |index: usize| Entity {
        entity_id: format!("{}.e{index}", ["light", "sensor", "sensor", "switch"][index % 4]),
        name: format!("Gadget Number {index}"),
        area: format!("a{}", index / 20),
        state: "on".into(),
        attributes_json: r#"{"brightness": 128}"#.into(),
        ..Entity::default()
    };
    let device = |values: &[&str; 3]| {
        let attributes = ["name", "model", "entry_type"].iter().zip(values).filter(|(_, it)| !it.is_empty());
        let attributes = attributes.map(|(key, value)| (key.to_string(), value.to_string())).collect();
        Device { id: values.concat(), area: "a0".into(), attributes, ..Device::default() }
    };
    let mut home = Home::default();
    home.apply(HomeChanges {
        status: Status::Connected.into(),
        epoch: "first".into(),
        areas: (0..entities.div_ceil(20)).map(area).collect(),
        entities: (0..entities).map(entity).collect(),
        devices: devices.iter().map(device).collect(),
        ..HomeChanges::default()
    });
    Arc::new(home)
}

fn render(source: &str, home: &Arc<Home>, hour: i8, area: &str, facts: &[String]) -> Result<String> {
    let now = jiff::civil::date(2026, 3, 2).at(hour, 5, 0, 0).to_zoned_datetime(jiff::tz::TimeZone::UTC)?;
    let (location, state, language) = (&Location::default(), &BTreeMap::new(), Language::English);
    let scene =
        Scene { home, location, now: &now, language, area, site: "room", state, facts, budget: 3_000 };
    Prompt::compile("own.jinja".into(), source)?.render(&scene)
}

#[test]
fn a_large_home_fits_and_the_beginning_stays_the_same() {
    let home = home(2_000, &[]);
    let first = render(DEFAULT, &home, 9, "a1", &[]).unwrap();
    assert!(text::tokens(&first) <= 3_000 && first.len() < 12_000, "{} bytes", first.len());
    assert!(
        first.contains("Room 99: light: Gadget") && first.contains("Find it with HassGetState"),
        "{first}"
    );
    assert!(first.contains("The speaker is in: Room 1.") && first.contains("Now: Monday 2026-03-02 09:05"));

    let mut changed = Home::clone(&home);
    changed.entities.values_mut().for_each(|entity| entity.state = "off".into());
    let later = render(DEFAULT, &Arc::new(changed), 17, "a2", &["The cat is called Bao".into()]).unwrap();
    let end_of_home = first.find("part of a name.").unwrap();
    assert!(first[..end_of_home] == later[..end_of_home] && later.contains("- The cat is called Bao"));
}

#[test]
fn a_template_for_home_assistant_renders_as_it_does_there() {
    let source = r#"This is {{ ha_name }}.
{%- for place in areas() %}
  {%- set ns = namespace(named=false) %}
  {%- for id in area_devices(place) -%}
    {%- if device_attr(id, "name") and not device_attr(id, "entry_type") and not device_attr(id, "disabled_by") %}
      {%- if not ns.named %}
{{ area_name(place) }}:
        {%- set ns.named = true %}
      {%- endif %}
- {{ device_attr(id, "name") }}{% if device_attr(id, "model") and (device_attr(id, "model") | string) not in (device_attr(id, "name") | string) %} ({{ device_attr(id, "model") }}){% endif %}
    {%- endif %}
  {%- endfor %}
{%- endfor %}"#;
    let devices = [["Lamp", "L1", ""], ["Hub H2", "H2", ""], ["Sun", "", "service"], ["", "X", ""]];
    let rendered = render(source, &home(40, &devices), 9, "", &[]).unwrap();
    assert_eq!(rendered, "This is Home.\nRoom 0:\n- Lamp (L1)\n- Hub H2");

    let source = "{{ now().strftime('%H:%M') }} {{ states('light.e0') }} {{ states('light.none') }} \
        {{ state_attr('light.e0', 'brightness') }} {{ 'yes' if is_state('light.e0', 'on') }} \
        {{ area_entities('Room 0') | length }} {{ states.light.e0.name.upper() }} {{ exposed_entities[0].entity_id }}";
    assert_eq!(
        render(source, &home(40, &[]), 9, "", &[]).unwrap(),
        "09:05 on unknown 128 yes 20 GADGET NUMBER 0 light.e0"
    );
}

#[test]
fn a_bad_template_names_its_line_and_a_huge_one_is_cut() {
    let home = home(2_000, &[]);
    let error = |source| render(source, &home, 9, "", &[]).unwrap_err().to_string();
    assert!(error("Hello\n{% if %}").starts_with("own.jinja, line 2"));
    assert!(error("{{ label_entities('x') }}").contains("label_entities"));
    assert!(
        error("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}")
            .contains("steps")
    );

    let listed =
        render("Rules.\n{% for it in states %}{{ it.name }}\n{% endfor %}Last rule.", &home, 9, "", &[])
            .unwrap();
    assert!(text::tokens(&listed) <= 3_000 && listed.starts_with("Rules.") && listed.ends_with("Last rule."));
}
