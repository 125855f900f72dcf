//! The providers' weather codes, in words.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// Rises with how much it matters to someone going out.
    pub code: u16,
    pub english: &'static str,
    pub mandarin: &'static str,
}

impl Sky {
    /// From the WMO code that Open-Meteo gives.
    pub fn of_wmo(code: u16) -> Option<Self> {
        let (english, mandarin) = match code {
            0 => ("clear skies", "晴"),
            1 => ("mostly clear skies", "晴间多云"),
            2 => ("partly cloudy skies", "多云"),
            3 => ("overcast skies", "阴"),
            5 => ("haze", "有霾"),
            6 => ("dust", "有沙尘"),
            18 => ("squalls", "有狂风"),
            19 => ("a tornado", "有龙卷风"),
            45 | 48 => ("fog", "有雾"),
            51 | 53 | 55 => ("drizzle", "毛毛雨"),
            56 | 57 | 66 | 67 => ("freezing rain", "冻雨"),
            61 => ("light rain", "小雨"),
            63 => ("rain", "中雨"),
            65 => ("heavy rain", "大雨"),
            68 => ("sleet", "雨夹雪"),
            71 | 77 => ("light snow", "小雪"),
            73 => ("snow", "中雪"),
            75 => ("heavy snow", "大雪"),
            80 | 81 => ("showers", "阵雨"),
            82 => ("heavy showers", "强阵雨"),
            85 | 86 => ("snow showers", "阵雪"),
            95 => ("thunderstorms", "雷阵雨"),
            96 | 99 => ("thunderstorms and hail", "雷阵雨伴有冰雹"),
            _ => return None,
        };
        Some(Self { code, english, mandarin })
    }

    /// From OpenWeatherMap's condition id.
    pub fn of_condition(id: u16) -> Option<Self> {
        Self::of_wmo(match id {
            200..300 => 95,
            300..400 => 53,
            500 => 61,
            501 => 63,
            502..=504 => 65,
            511 => 66,
            520 | 521 | 531 => 80,
            522 => 82,
            600 => 71,
            601 => 73,
            602 => 75,
            611..=616 => 68,
            620..=622 => 85,
            701 | 741 => 45,
            711 | 721 => 5,
            731 | 751 | 761 | 762 => 6,
            771 => 18,
            781 => 19,
            800 => 0,
            801 => 1,
            802 | 803 => 2,
            804 => 3,
            _ => return None,
        })
    }
}
