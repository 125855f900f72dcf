//! Decoding pictures within bounds, and making them small enough to send.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbImage, codecs::jpeg::JpegEncoder, imageops};
use steward_proto::v1::Image;

pub const MAX_PIXELS: u64 = 64_000_000;
/// A NATS server that is left at its defaults takes messages of 1 MiB.
const MAX_JPEG_BYTES: usize = 900_000;

pub enum Picture {
    /// JPEG or PNG.
    Encoded(Vec<u8>),
    Pixels(RgbImage),
}

impl Picture {
    pub fn decode(self) -> Result<RgbImage> {
        let bytes = match self {
            Self::Encoded(bytes) => bytes,
            Self::Pixels(pixels) => return Ok(pixels),
        };
        let broken = "the picture is not a whole JPEG or PNG";
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut decoder = reader.into_decoder().ok().context(broken)?;
        let (width, height) = decoder.dimensions();
        ensure!(
            (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))),
            "the picture is {width} by {height}, and the limit is {} megapixels",
            MAX_PIXELS / 1_000_000
        );
        let orientation = decoder.orientation();
        let mut image = DynamicImage::from_decoder(decoder).ok().context(broken)?;
        if let Ok(orientation) = orientation {
            image.apply_orientation(orientation);
        }
        Ok(image.into_rgb8())
    }
}

/// At most `side` pixels each way, and with none of the original's metadata.
pub fn jpeg(mut image: RgbImage, side: u32) -> Result<Image> {
    let longest = image.width().max(image.height());
    if longest > side {
        let scaled = |length: u32| (u64::from(length) * u64::from(side) / u64::from(longest)).max(1) as u32;
        image = imageops::thumbnail(&image, scaled(image.width()), scaled(image.height()));
    }
    for quality in [85, 50, 10] {
        let mut data = Vec::new();
        JpegEncoder::new_with_quality(&mut data, quality).encode_image(&image)?;
        if data.len() <= MAX_JPEG_BYTES {
            return Ok(Image { media_type: "image/jpeg".into(), data });
        }
    }
    bail!("the picture is too noisy to send")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_keeps_its_shape_and_is_never_enlarged() {
        for (size, wanted) in [((200, 100), (64, 32)), ((1, 900), (1, 64)), ((20, 30), (20, 30))] {
            let sent = jpeg(RgbImage::new(size.0, size.1), 64).unwrap();
            assert_eq!(Picture::Encoded(sent.data).decode().unwrap().dimensions(), wanted);
        }
    }

    #[test]
    fn a_vast_picture_is_refused_by_its_header() {
        let mut bytes = jpeg(RgbImage::new(8, 8), 64).unwrap().data;
        let frame_header = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        bytes[frame_header + 5..][..4].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
        assert!(Picture::Encoded(bytes).decode().unwrap_err().to_string().contains("16000 by 16000"));
    }
}
