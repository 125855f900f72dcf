//! Names of places, as people and models write them.

use steward_kit::text::{is_han, simplified};
use steward_proto::v1::Location;

use crate::text::brief;

const MAX_LABEL_BYTES: usize = 120;
const WORDS_FOR_HOME: [&str; 12] = [
    "",
    "home",
    "the home",
    "here",
    "outside",
    "local",
    "current location",
    "家",
    "家里",
    "这里",
    "本地",
    "当前位置",
];
const HAN_SUFFIXES: [&str; 6] = ["特别行政区", "自治区", "省", "市", "区", "县"];
const COUNTRIES: &str = "UK=GB,Britain=GB,Great Britain=GB,USA=US,America=US,United States of America=US,\
    UAE=AE,Korea=KR,Holland=NL,Netherlands=NL,Czech Republic=CZ,Turkey=TR,China=CN,中国=CN";
const STATES: &str = "AL=Alabama,AK=Alaska,AZ=Arizona,AR=Arkansas,CA=California,CO=Colorado,CT=Connecticut,\
    DE=Delaware,DC=District of Columbia,FL=Florida,GA=Georgia,HI=Hawaii,ID=Idaho,IL=Illinois,IN=Indiana,IA=Iowa,\
    KS=Kansas,KY=Kentucky,LA=Louisiana,ME=Maine,MD=Maryland,MA=Massachusetts,MI=Michigan,MN=Minnesota,\
    MS=Mississippi,MO=Missouri,MT=Montana,NE=Nebraska,NV=Nevada,NH=New Hampshire,NJ=New Jersey,NM=New Mexico,\
    NY=New York,NC=North Carolina,ND=North Dakota,OH=Ohio,OK=Oklahoma,OR=Oregon,PA=Pennsylvania,RI=Rhode Island,\
    SC=South Carolina,SD=South Dakota,TN=Tennessee,TX=Texas,UT=Utah,VT=Vermont,VA=Virginia,WA=Washington,\
    WV=West Virginia,WI=Wisconsin,WY=Wyoming";

#[derive(Clone)]
pub struct Place {
    pub label: String,
    pub latitude: f64,
    pub longitude: f64,
}

/// One way to understand a name: a town, and the regions that it lies in.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub town: String,
    pub regions: Vec<String>,
}

pub fn means_home(name: &str, home: &Location) -> bool {
    WORDS_FOR_HOME.iter().chain([&home.name.as_str()]).any(|word| word.eq_ignore_ascii_case(name))
}

/// The distinct names among `names`, in one line.
pub fn label<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = Vec::from_iter(names.into_iter().filter(|name| !name.is_empty()));
    names.dedup();
    brief(&names.join(", "), MAX_LABEL_BYTES)
}

/// The likeliest first.
pub fn readings(name: &str) -> Vec<Reading> {
    let is_chinese = name.chars().any(is_han);
    let separates = |it: char| matches!(it, ',' | '，' | '、') || (is_chinese && it.is_whitespace());
    let parts = Vec::from_iter(name.split(separates).map(str::trim).filter(|part| !part.is_empty()));
    let mut orders = vec![parts.clone()];
    match parts[..] {
        // Chinese puts the larger region first, and needs no space: 四川成都, 黑龙江哈尔滨, 北京市朝阳区.
        [whole] if is_chinese => {
            let marked = HAN_SUFFIXES[..4].iter().filter_map(|it| Some(whole.rfind(it)? + it.len()));
            let mut cuts = Vec::from_iter(marked.filter(|cut| *cut < whole.len()).max());
            if cuts.is_empty() {
                cuts.extend(whole.char_indices().skip(2).take(2).map(|(cut, _)| cut));
            }
            let halves = cuts.into_iter().map(|cut| whole.split_at(cut));
            orders.extend(halves.filter(|(_, town)| town.chars().count() > 1).map(|(a, b)| vec![b, a]));
        }
        [_, _, ..] if is_chinese => orders.push(parts.iter().rev().copied().collect()),
        [whole] => {
            let halves = whole.rmatch_indices(' ').take(2).map(|(cut, _)| whole.split_at(cut));
            orders.extend(halves.map(|(town, region)| vec![town.trim(), region.trim()]));
        }
        _ => {}
    }
    let reading = |parts: Vec<&str>| {
        let mut parts = parts.into_iter().map(str::to_owned);
        Some(Reading { town: parts.next()?, regions: parts.collect() })
    };
    orders.into_iter().filter_map(reading).collect()
}

impl Reading {
    pub fn is_chinese(&self) -> bool {
        self.town.chars().any(is_han)
    }

    /// Gazetteers list some cities with 市 and others without, and villages share the bare names.
    pub fn spellings(&self) -> Vec<String> {
        match stem(&self.town) {
            _ if !self.is_chinese() => vec![self.town.clone()],
            stem if stem == self.town => vec![stem.to_owned(), format!("{stem}市")],
            stem => vec![self.town.clone(), stem.to_owned()],
        }
    }

    /// Whether each of its regions is among `known`: a place's country code, country and divisions.
    pub fn lies_in(&self, known: &[&str]) -> bool {
        let known = Vec::from_iter(known.iter().map(|name| folded(name)).filter(|name| !name.is_empty()));
        self.regions.iter().all(|region| {
            let names = [Some(region.as_str()), country_code(region), state_name(region)];
            names.into_iter().flatten().map(folded).any(|wanted| {
                let fits = |name: &String| {
                    *name == wanted
                        || (wanted.chars().any(is_han)
                            && (name.starts_with(&wanted) || wanted.contains(name)))
                };
                known.iter().any(fits)
            })
        })
    }
}

pub fn country_code(name: &str) -> Option<&'static str> {
    look_up(COUNTRIES, name)
}

pub fn state_name(code: &str) -> Option<&'static str> {
    look_up(STATES, code)
}

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    let mut pairs = table.split(',').filter_map(|pair| pair.split_once('='));
    pairs.find(|(key, _)| folded(key) == folded(name)).map(|(_, value)| value)
}

fn stem(name: &str) -> &str {
    let mut stems = HAN_SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix));
    stems.find(|stem| stem.chars().count() > 1).unwrap_or(name)
}

fn folded(name: &str) -> String {
    stem(&simplified(name)).to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn one_reading_has_the_town_and_fits_its_regions() {
        for (name, town, known) in [
            ("Paris, France", "Paris", ["FR", "France", "Île-de-France"]),
            ("paris france", "paris", ["FR", "France", ""]),
            ("Portland, OR, U.S.A.", "Portland", ["US", "United States", "Oregon"]),
            ("Santa Fe New Mexico", "Santa Fe", ["US", "United States", "New Mexico"]),
            ("London,UK", "London", ["GB", "United Kingdom", "England"]),
            ("成都，中国", "成都", ["CN", "中华人民共和国", "四川"]),
            ("中国 成都", "成都", ["CN", "中国", "四川"]),
            ("四川成都", "成都", ["CN", "中国", "四川省"]),
            ("黑龙江哈尔滨", "哈尔滨", ["CN", "中国", "黑龍江"]),
            ("北京市朝阳区", "朝阳区", ["CN", "中国", "北京"]),
            ("广西壮族自治区南宁市", "南宁市", ["CN", "中国", "广西"]),
        ] {
            let reading = readings(name).into_iter().find(|reading| reading.town == town).expect(name);
            assert!(reading.lies_in(&known) && !reading.lies_in(&["CA", "Canada", "Ontario"]), "{reading:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_name_has_few_readings(name in "[a 市省区,，成é]{0,12}|.{0,30}") {
            let readings = readings(&name);
            prop_assert!(readings.len() <= 3);
            prop_assert!(readings.iter().flat_map(Reading::spellings).all(|town| !town.is_empty()));
        }
    }
}
