//! What the Start menu runs. A Windows program either always has a console or never, and `shoal`
//! needs one for its commands. So this starts it with that console hidden, and shows any failure.

#![windows_subsystem = "windows"]

use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            show(&message);
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), String> {
    let damaged = |error| format!("Shoal cannot be started: {error}\nInstall it again.");
    let program = std::env::current_exe()
        .map_err(damaged)?
        .with_file_name("bin")
        .join("shoal.exe");
    let mut command = Command::new(program);
    command
        .args(std::env::args_os().skip(1))
        .stdin(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.output().map_err(damaged)?;
    let said = String::from_utf8_lossy(&output.stderr);
    match said.rsplit_once("error: ") {
        _ if output.status.success() => Ok(()),
        Some((_, last_error)) => Err(last_error.to_owned()),
        None => Err("Shoal has stopped unexpectedly. Start it again, and a session resumes after its last saved vote.".into()),
    }
}

#[cfg(windows)]
fn show(message: &str) {
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

    let [message, title] =
        [message, "Shoal"].map(|text| Vec::from_iter(text.encode_utf16().chain([0])));
    // SAFETY: both texts end with a zero, and outlive the call.
    #[expect(unsafe_code, reason = "std has no message box")]
    unsafe {
        MessageBoxW(
            std::ptr::null_mut(),
            message.as_ptr(),
            title.as_ptr(),
            MB_ICONERROR,
        );
    }
}

/// Other systems need no launcher, but the workspace is built and linted on them.
#[cfg(not(windows))]
fn show(message: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes());
}
