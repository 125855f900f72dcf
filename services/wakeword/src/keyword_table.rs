//! An Azure custom keyword. Only Microsoft's library reads its `.table` file, so the owner's copy of that is loaded.
#![allow(unsafe_code, reason = "the library has only a C interface")]

use std::{
    ffi::{CStr, CString, c_char},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use libloading::Library;
use steward_kit::{
    audio,
    wake_engine::{Detector, WakeEngine},
};
use tokio::task::spawn_blocking;
use tracing::warn;

const LIBRARY: &str = "libMicrosoft.CognitiveServices.Speech.core.so";
const RECOGNISED_KEYWORD: u32 = 11;

type Handle = usize;

/// Its handles live as long as the process. The library allows one thread to write while another waits.
struct Recogniser {
    library: Library,
    stream: Handle,
    recogniser: Handle,
    model: Handle,
}

/// Calls a function of the library, all of which give 0 for success.
macro_rules! call {
    ($library:expr, $name:literal $(, $argument:expr => $type:ty)*) => {{
        // SAFETY: the types are those of the library's headers, and each pointer outlives the call.
        let status = unsafe { $library.get::<unsafe extern "C" fn($($type),*) -> usize>($name)?($($argument),*) };
        ensure!(status == 0, "{} failed", $name);
    }};
}

/// `library` is the file, or its folder.
pub fn start(table: &Path, library: Option<&Path>) -> WakeEngine {
    let file = library.map_or(LIBRARY.into(), |it| if it.is_dir() { it.join(LIBRARY) } else { it.into() });
    let table = table.to_owned();
    WakeEngine::start(async move |mut detector| {
        if let Err(error) = run(file, table, &mut detector).await {
            detector.is_working.send_replace(false);
            warn!("`wakeword.table` is not heard, so `wakeword.phrases` stand in: {error:#}");
        }
    })
}

async fn run(library: PathBuf, table: PathBuf, detector: &mut Detector) -> Result<()> {
    let recogniser = Arc::new(spawn_blocking(move || Recogniser::open(&library, &table)).await??);
    let (waiter, detections) = (recogniser.clone(), detector.detections.clone());
    let mut waiting = spawn_blocking(move || -> Result<()> {
        while !detections.is_closed() {
            drop(detections.try_send(waiter.next_keyword()?));
        }
        Ok(())
    });
    detector.is_working.send_replace(true);
    loop {
        tokio::select! {
            ended = &mut waiting => return ended?.context("Microsoft's library could not use the file; download it again"),
            Some(samples) = detector.sound.recv() => recogniser.write(&audio::to_pcm(&samples))?,
        }
    }
}

impl Recogniser {
    fn open(library: &Path, table: &Path) -> Result<Self> {
        ensure!(table.is_file(), "there is no {}", table.display());
        let cure = "run `pip install azure-cognitiveservices-speech`, and set `wakeword.library` to its folder azure/cognitiveservices/speech";
        // SAFETY: the owner has named this library, and its initialisers ask nothing of their caller.
        let library = unsafe { Library::new(library) }
            .map_err(|_| anyhow!("{} cannot be loaded; {cure}", library.display()))?;
        let (path, [mut format, mut stream, mut input, mut recogniser, mut model]) =
            (CString::new(table.as_os_str().as_bytes())?, [0; 5]);
        call!(library, "audio_stream_format_create_from_waveformat_pcm", &mut format => *mut Handle, 16_000 => u32, 16 => u8, 1 => u8);
        call!(library, "audio_stream_create_push_audio_input_stream", &mut stream => *mut Handle, format => Handle);
        call!(library, "audio_config_create_audio_input_from_stream", &mut input => *mut Handle, stream => Handle);
        call!(library, "recognizer_create_keyword_recognizer_from_audio_config", &mut recogniser => *mut Handle, input => Handle);
        call!(library, "keyword_recognition_model_create_from_file", path.as_ptr() => *const c_char, &mut model => *mut Handle);
        Ok(Self { library, stream, recogniser, model })
    }

    fn write(&self, pcm: &[u8]) -> Result<()> {
        call!(self.library, "push_audio_input_stream_write", self.stream => Handle, pcm.as_ptr() => *const u8, pcm.len() as u32 => u32);
        Ok(())
    }

    /// Blocks until the keyword is said.
    fn next_keyword(&self) -> Result<String> {
        let (library, [mut wait, mut result], mut reason, mut text) = (&self.library, [0; 2], 0, [0u8; 256]);
        call!(library, "recognizer_recognize_keyword_once_async", self.recogniser => Handle, self.model => Handle, &mut wait => *mut Handle);
        call!(library, "recognizer_recognize_keyword_once_async_wait_for", wait => Handle, u32::MAX => u32, &mut result => *mut Handle);
        call!(library, "result_get_reason", result => Handle, &mut reason => *mut u32);
        call!(library, "result_get_text", result => Handle, text.as_mut_ptr() => *mut u8, text.len() as u32 - 1 => u32);
        call!(library, "recognizer_result_handle_release", result => Handle);
        call!(library, "recognizer_async_handle_release", wait => Handle);
        ensure!(reason == RECOGNISED_KEYWORD, "the recognition was cancelled");
        Ok(CStr::from_bytes_until_nul(&text)?.to_string_lossy().into())
    }
}
