//! Child processes.

use tokio::process::Command;

/// On Linux, even `kill -9` of this process then has the child sent SIGTERM.
#[allow(unsafe_code, reason = "there is no safe way to run code between fork and exec")]
pub fn end_with_parent(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe {
        use rustix::process::{Signal, set_parent_process_death_signal};
        command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?));
    }
    command
}
