//! Reading WAV and MP3 files, and writing WAV.

use std::{
    fs::File,
    io::{Cursor, ErrorKind, Read},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use symphonia::core::{
    errors::Error,
    formats::{TrackType, probe::Hint},
    io::{MediaSource, MediaSourceStream, ReadOnlySource},
};

use super::{Sound, samples_in, to_i16};

const MAX_FILE_MIB: u64 = 512;
const NOT_AUDIO: &str = "it is not audio that Steward can read; use a WAV or MP3 file";

/// Decodes a file of at most `longest`, with its channels mixed to one.
pub fn read(path: &Path, longest: Duration) -> Result<Sound> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_FILE_MIB << 20,
            "it is larger than the limit of {MAX_FILE_MIB} MiB"
        );
        decode(bytes, longest)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}

/// The same, from the bytes of a file.
pub fn decode(mut bytes: Vec<u8>, longest: Duration) -> Result<Sound> {
    ensure!(!bytes.is_empty(), "the file is empty; record it again");
    settle_wav_length(&mut bytes)?;
    let mut whole = Sound::default();
    decode_source(Box::new(Cursor::new(bytes)), |sound| {
        whole.rate = sound.rate;
        whole.samples.extend(sound.samples);
        let within_limit = whole.samples.len() <= samples_in(longest, whole.rate);
        ensure!(within_limit, "it is longer than the limit of {} s; trim it", longest.as_secs());
        Ok(())
    })?;
    ensure!(!whole.samples.is_empty(), "it holds no sound; record it again");
    Ok(whole)
}

/// Gives `take` each piece of an MP3 as soon as `reader` has it.
pub fn decode_stream(
    reader: impl Read + Send + Sync + 'static,
    take: impl FnMut(Sound) -> Result<()>,
) -> Result<()> {
    decode_source(Box::new(ReadOnlySource::new(reader)), take)
}

fn decode_source(source: Box<dyn MediaSource>, mut take: impl FnMut(Sound) -> Result<()>) -> Result<()> {
    let source = MediaSourceStream::new(source, Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Hint::new(), source, Default::default(), Default::default());
    let mut format = probed.ok().context(NOT_AUDIO)?;
    let track = format.default_track(TrackType::Audio).and_then(|track| track.codec_params.as_ref()?.audio());
    let decoder =
        symphonia::default::get_codecs().make_audio_decoder(track.context(NOT_AUDIO)?, &Default::default());
    let mut decoder = decoder.ok().context(NOT_AUDIO)?;

    let mut interleaved = Vec::<f32>::new();
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => bail!("its audio is damaged ({error}); record it again"),
        };
        let decoded = decoder.decode(&packet).context("its audio is damaged; record it again")?;
        let channels = decoded.spec().channels().count().max(1);
        decoded.copy_to_vec_interleaved(&mut interleaved);
        let mixed = interleaved.chunks(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32);
        let samples =
            mixed.map(|sample| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }).collect();
        take(Sound { rate: decoded.spec().rate(), samples })?;
    }
    Ok(())
}

/// Tells a WAV that was cut off from one that was written to a pipe, whose header holds a
/// placeholder, and gives the latter its true length. Half a command must not be acted on.
fn settle_wav_length(bytes: &mut [u8]) -> Result<()> {
    const PLACEHOLDERS_FROM: usize = 0x7fff_0000;
    const CUT_OFF: &str = "the file is cut off; copy or record it again";
    if !bytes.starts_with(b"RIFF") || bytes.get(8..12) != Some(b"WAVE") {
        return Ok(());
    }
    let mut chunk = 12;
    loop {
        let &[a, b, c, d] = bytes.get(chunk + 4..chunk + 8).context(CUT_OFF)? else { bail!(CUT_OFF) };
        let (stated, present) = (u32::from_le_bytes([a, b, c, d]) as usize, bytes.len() - chunk - 8);
        if &bytes[chunk..chunk + 4] == b"data" {
            let length = if stated == 0 || stated >= PLACEHOLDERS_FROM { present } else { stated };
            ensure!(length <= present, CUT_OFF);
            let riff_length = (bytes.len() - 8) as u32;
            bytes[4..8].copy_from_slice(&riff_length.to_le_bytes());
            bytes[chunk + 4..chunk + 8].copy_from_slice(&(length as u32).to_le_bytes());
            return Ok(());
        }
        ensure!(stated <= present, CUT_OFF);
        chunk += 8 + stated.next_multiple_of(2);
    }
}

/// Fails before a turn is taken, rather than after it has acted. An existing file is left as it is.
pub fn check_writable(path: &Path) -> Result<()> {
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes 16-bit mono PCM.
pub fn write_wav(path: &Path, sound: &Sound) -> Result<()> {
    std::fs::write(path, wav_bytes(sound)?)
        .map_err(|error| anyhow::anyhow!("cannot write {}: {error}", path.display()))
}

pub fn wav_bytes(sound: &Sound) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, wav_format(sound.rate, 1))?;
    sound.samples.iter().try_for_each(|sample| writer.write_sample(to_i16(*sample)))?;
    writer.finalize()?;
    Ok(file.into_inner())
}

/// For 16-bit PCM whose length is not known yet.
pub fn endless_wav_header(rate: u32, channels: u16) -> Vec<u8> {
    wav_format(rate, channels).into_header_for_infinite_file()
}

fn wav_format(sample_rate: u32, channels: u16) -> hound::WavSpec {
    hound::WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    fn wav() -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap();
        write_wav(file.path(), &Sound { rate: 8_000, samples: vec![0.25; 4_000] }).unwrap();
        std::fs::read(file.path()).unwrap()
    }

    fn refusal(bytes: &[u8], longest: Duration) -> String {
        decode(bytes.to_vec(), longest).unwrap_err().to_string()
    }

    #[test]
    fn a_wav_written_to_a_pipe_is_read_whole() {
        for placeholder in [0, 0x7fff_f000, u32::MAX] {
            let mut bytes = wav();
            bytes[4..8].copy_from_slice(&placeholder.to_le_bytes());
            bytes[40..44].copy_from_slice(&placeholder.to_le_bytes());
            assert_eq!(decode(bytes, MINUTE).unwrap().samples, vec![0.25; 4_000]);
        }
    }

    #[test]
    fn each_bad_file_gets_its_own_reason() {
        assert!(refusal(b"", MINUTE).contains("empty"));
        assert!(refusal(b"Dear diary, today I spoke to my house.", MINUTE).contains("not audio"));
        assert!(refusal(&wav()[..30], MINUTE).contains("cut off"));
        assert!(refusal(&wav()[..3_000], MINUTE).contains("cut off"));
        assert!(refusal(&wav(), Duration::from_millis(100)).contains("longer than"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3_000, ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_header_gives_an_error_or_bounded_samples(
            damage in prop::collection::vec((0..44usize, prop_oneof![Just(0u8), Just(255u8), any::<u8>()]), 1..5),
        ) {
            let mut bytes = wav();
            for (index, byte) in damage {
                bytes[index] = byte;
            }
            if let Ok(sound) = decode(bytes, MINUTE) {
                prop_assert!(sound.samples.iter().all(|sample| sample.abs() <= 1.0));
            }
        }
    }
}
