//! Where the time goes, as `target/latency.svg`.

use std::fmt::Write;

use anyhow::Result;
use steward_testbed::repository;

const STAGES: [(&str, &str); 4] = [
    ("until the words are known", "#4c78a8"),
    ("acting", "#f58518"),
    ("speech", "#54a24b"),
    ("sound card and the rest", "#999"),
];
const LEFT: f32 = 190.0;
const WIDTH: f32 = 440.0;

/// Each row has the medians of the endpoint, asr, the agent, tts and the whole wait.
pub fn write(rows: &[(String, [u32; 5])]) -> Result<()> {
    // A set with no turn done right has no time.
    let mut rows = Vec::from_iter(rows.iter().filter(|(_, times)| times[4] > 0));
    rows.sort_by_key(|(name, _)| name.split_once(' ').map(|(_, set)| set.to_owned()));
    let scale = WIDTH / rows.iter().map(|(_, times)| times[4]).max().unwrap_or(1) as f32;
    let height = 50 + 28 * rows.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 {height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='720' height='{height}' fill='#fff'/>\n"
    );
    for ((name, colour), x) in STAGES.iter().zip([190, 380, 460, 545]) {
        writeln!(
            svg,
            "<rect x='{x}' y='10' width='12' height='12' fill='{colour}'/><text x='{}' y='21'>{name}</text>",
            x + 16
        )?;
    }
    for (index, (name, [endpoint, asr, agent, tts, whole])) in rows.iter().enumerate() {
        // Steward recognises while it waits, and Assist afterwards.
        let hearing = if name.starts_with("Steward") { *endpoint } else { endpoint + asr };
        let (y, mut used) = (40 + 28 * index, 0);
        for (length, (_, colour)) in [hearing, *agent, *tts, *whole].into_iter().zip(STAGES) {
            let length = length.min(whole - used);
            let (x, width) = (LEFT + used as f32 * scale, length as f32 * scale);
            writeln!(svg, "<rect x='{x:.0}' y='{y}' width='{width:.0}' height='20' fill='{colour}'/>")?;
            used += length;
        }
        let end = LEFT + *whole as f32 * scale + 6.0;
        writeln!(
            svg,
            "<text x='10' y='{0}'>{name}</text><text x='{end:.0}' y='{0}'>{whole} ms</text>",
            y + 15
        )?;
    }
    Ok(std::fs::write(repository("target/latency.svg"), svg + "</svg>\n")?)
}
