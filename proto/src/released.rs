//! Every field, value and subject in `released.txt` must stay as it is.

use crate::subjects::TABLE;

fn contract() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/steward/v1");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut compiler = protox::Compiler::new([env!("CARGO_MANIFEST_DIR")]).unwrap();
    let pool = compiler.open_files(files).unwrap().descriptor_pool();
    let mut lines = Vec::new();
    for field in pool.all_messages().flat_map(|message| Vec::from_iter(message.fields())) {
        lines.push(format!(
            "{} = {} {:?} {:?}",
            field.full_name(),
            field.number(),
            field.cardinality(),
            field.kind()
        ));
    }
    for value in pool.all_enums().flat_map(|list| Vec::from_iter(list.values())) {
        lines.push(format!("{} = {}", value.full_name(), value.number()));
    }
    lines.extend(
        TABLE.iter().map(|row| format!("{} {} {}", row.pattern, row.message, row.answer.unwrap_or("-"))),
    );
    Vec::from_iter(lines.iter().map(|line| line.replace("steward.v1.", "")))
}

#[test]
fn nothing_released_has_changed_and_everything_new_is_listed() {
    let (now, released) = (contract(), Vec::from_iter(include_str!("../released.txt").lines()));
    let broken = Vec::from_iter(released.iter().filter(|line| !now.iter().any(|it| it == *line)));
    assert!(broken.is_empty(), "programs rely on these: {broken:#?}");
    let new = Vec::from_iter(now.iter().map(String::as_str).filter(|line| !released.contains(line)));
    assert!(new.is_empty(), "add these lines to released.txt:\n{}\n", new.join("\n"));
}
