//! A screenshot of the X display that `DISPLAY` names.

use anyhow::{Context, Result, anyhow, ensure};
use image::{Rgb, RgbImage};
use x11rb::{
    connection::Connection,
    image::{Image, PixelLayout},
};

use super::picture::MAX_PIXELS;

pub fn screenshot() -> Result<RgbImage> {
    let unreachable = |error| anyhow!("cannot reach the X display ({error}); check DISPLAY and XAUTHORITY");
    let (connection, number) = x11rb::connect(None).map_err(unreachable)?;
    let screen = connection.setup().roots.get(number).context("DISPLAY names a screen that is not there")?;
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let cure = "set `gpio.screen_command`";
    ensure!(u64::from(width) * u64::from(height) <= MAX_PIXELS, "the screen is too large; {cure}");
    let (shot, visual_id) = Image::get(&connection, screen.root, 0, 0, width, height)?;
    let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
    let visual = visuals.find(|visual| visual.visual_id == visual_id);
    let layout = visual.and_then(|visual| PixelLayout::from_visual_type(*visual).ok());
    let layout = layout.with_context(|| format!("the screen is not in true colour; {cure}"))?;
    Ok(RgbImage::from_fn(width.into(), height.into(), |x, y| {
        let (red, green, blue) = layout.decode(shot.get_pixel(x as u16, y as u16));
        Rgb([(red >> 8) as u8, (green >> 8) as u8, (blue >> 8) as u8])
    }))
}
