//! Which of ImageNet's 1,000 kinds of thing a picture shows.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, bail};
use image::{RgbImage, imageops};
use serde::Deserialize;
use steward_kit::{
    inference::{NdTensor, Network, prelude::*},
    text,
};

use super::resnet;

/// The model was tested on the middle 224 of 256 pixels, with colours scaled like this.
const SIDE: u32 = 224;
const CROP: f32 = 0.875;
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
/// A covered lens or a dark room has less contrast than this, of 255, and the model would guess all the same.
const LEAST_CONTRAST: u8 = 16;
const GUESSES: usize = 5;

pub struct Guess {
    /// Names for one thing, with commas between them.
    pub label: String,
    pub confidence: f32,
}

pub enum Seen {
    Blank,
    /// The likeliest first.
    Things(Vec<Guess>),
}

#[derive(Deserialize)]
struct Card {
    id2label: BTreeMap<usize, String>,
}

pub struct Classifier {
    network: Network,
    labels: Vec<String>,
}

impl Classifier {
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let [card, weights] = files else { bail!("an image model has two files") };
        let Card { id2label } = serde_json::from_str(&text::read_file(card, 1)?)?;
        Ok(Self { network: resnet::open(weights)?, labels: id2label.into_values().collect() })
    }

    pub fn look(&self, image: &RgbImage) -> Result<Seen> {
        let side = (image.width().min(image.height()) as f32 * CROP).ceil() as u32;
        let middle =
            imageops::crop_imm(image, (image.width() - side) / 2, (image.height() - side) / 2, side, side);
        let middle = imageops::resize(&middle.to_image(), SIDE, SIDE, imageops::FilterType::CatmullRom);
        if is_blank(&middle) {
            return Ok(Seen::Blank);
        }
        let pixels = NdTensor::from_fn([1, 3, SIDE as usize, SIDE as usize], |[_, colour, y, x]| {
            (f32::from(middle[(x as u32, y as u32)][colour]) / 255.0 - MEAN[colour]) / DEVIATION[colour]
        });
        let confidences = self.network.run_for_first(vec![(resnet::INPUT, pixels.view().into())])?;
        let mut ranked: Vec<_> = self.labels.iter().zip(confidences.into_data()).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let guess = |(label, confidence): (&String, f32)| Guess { label: label.clone(), confidence };
        Ok(Seen::Things(ranked.into_iter().take(GUESSES).map(guess).collect()))
    }
}

fn is_blank(image: &RgbImage) -> bool {
    // Averaging takes a sensor's noise out.
    let brightness = imageops::grayscale(&imageops::thumbnail(image, SIDE / 8, SIDE / 8));
    let (darkest, brightest) = (brightness.iter().min(), brightness.iter().max());
    darkest.zip(brightest).is_none_or(|(darkest, brightest)| brightest - darkest < LEAST_CONTRAST)
}
