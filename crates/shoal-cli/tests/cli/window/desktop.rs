//! A virtual desktop, and `shoal` running on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::picture::Picture;
use crate::support::Lab;

/// Software rendering on a busy machine is slow. This only bounds a failure.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends with the test, whatever happens.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Desktop {
    display: String,
    /// The window manager, if any, and the server.
    processes: Vec<Process>,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    /// Xvfb alone. One runs at a time, since each needs the whole processor.
    pub(crate) fn bare(width: u32, height: u32) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let screen = format!("{width}x{height}x24");
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", &screen])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut xvfb = Process(xvfb.spawn().expect("Xvfb is installed"));
        let mut number = String::new();
        BufReader::new(xvfb.0.stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        let display = format!(":{}", number.trim());
        Self {
            display,
            processes: vec![xvfb],
            _turn: turn,
        }
    }

    /// Xvfb with a window manager.
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let mut desktop = Self::bare(width, height);
        let mut openbox = Command::new("openbox");
        openbox
            .args(["--startup", "echo up"])
            .env("DISPLAY", &desktop.display)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut openbox = Process(openbox.spawn().expect("openbox is installed"));
        BufReader::new(openbox.0.stdout.as_mut().unwrap())
            .lines()
            .find(|line| line.as_ref().unwrap() == "up")
            .unwrap()
            .unwrap();
        desktop.processes.insert(0, openbox);
        desktop
    }

    /// Runs a program on this desktop, and returns what it printed.
    pub(crate) fn tool(&self, program: &str, args: &[&str]) -> Vec<u8> {
        let output = Command::new(program)
            .args(args)
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{program} {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    pub(crate) fn launch(&self, lab: &Lab, args: &[&str]) -> App<'_> {
        self.launch_with(lab, args, &[])
    }

    pub(crate) fn launch_with(
        &self,
        lab: &Lab,
        args: &[&str],
        environment: &[(&str, &str)],
    ) -> App<'_> {
        let (trace, log) = (lab.path("trace.txt"), lab.path("log.txt"));
        fs::write(&trace, "").unwrap();
        let output = File::create(&log).unwrap();
        let mut command = lab.command(args);
        command
            .env("DISPLAY", &self.display)
            .env("SHOAL_TRACE", &trace)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
            .env("XDG_RUNTIME_DIR", lab.path(""))
            .env("HOME", lab.path("home"))
            .env("XDG_CONFIG_HOME", lab.path("home/.config"))
            .env_remove("DBUS_SESSION_BUS_ADDRESS")
            .envs(environment.iter().copied());
        let process = Process(
            command
                .stdout(output.try_clone().unwrap())
                .stderr(output)
                .spawn()
                .unwrap(),
        );
        App {
            desktop: self,
            process,
            trace,
            log,
        }
    }
}

/// Killed when dropped.
pub(crate) struct App<'a> {
    desktop: &'a Desktop,
    process: Process,
    trace: PathBuf,
    log: PathBuf,
}

impl App<'_> {
    /// Every line of the trace so far.
    pub(crate) fn trace(&self) -> Vec<String> {
        fs::read_to_string(&self.trace)
            .unwrap()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// What the program says is showing.
    pub(crate) fn showing(&self) -> String {
        self.trace()
            .last()
            .and_then(|line| line.split('\t').next())
            .unwrap_or_default()
            .to_owned()
    }

    /// Both output streams so far.
    pub(crate) fn output(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub(crate) fn is_running(&mut self) -> bool {
        self.process.0.try_wait().unwrap().is_none()
    }

    pub(crate) fn pid(&self) -> u32 {
        self.process.0.id()
    }

    /// Waits until what is showing holds each of these words.
    pub(crate) fn wait_for(&mut self, words: &str) {
        let has_words = |showing: &str| {
            words.split(' ').all(|word| {
                showing
                    .split(|c: char| !c.is_alphanumeric())
                    .any(|shown| shown == word)
            })
        };
        self.wait_until(words, |app| has_words(&app.showing()));
    }

    pub(crate) fn wait_until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            let is_alive = self.is_running();
            assert!(
                is_alive && start.elapsed() < PATIENCE,
                "waited for `{what}`, but saw `{}`\n{}",
                self.showing(),
                self.output()
            );
            sleep(Duration::from_millis(20));
        }
    }

    /// Waits for the program to end by itself, and returns its exit code.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        let start = Instant::now();
        loop {
            if let Some(status) = self.process.0.try_wait().unwrap() {
                return status.code();
            }
            assert!(
                start.elapsed() < PATIENCE,
                "still showing `{}`",
                self.showing()
            );
            sleep(Duration::from_millis(20));
        }
    }

    pub(crate) fn xdotool(&self, args: &[&str]) {
        self.desktop.tool("xdotool", args);
    }

    /// Presses and releases each key, by its X name.
    pub(crate) fn keys(&self, keys: &[&str]) {
        self.xdotool(&[&["key", "--delay", "40"], keys].concat());
    }

    /// Asks the window to close, as its close button does. Alt+F4 will not do as a desktop's first
    /// keys: they change the keymap, and openbox may miss them while it binds its keys again.
    pub(crate) fn close(&self) {
        self.desktop.tool("wmctrl", &["-i", "-c", &self.window()]);
    }

    pub(crate) fn point(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    pub(crate) fn click(&self, point: [usize; 2]) {
        self.point(point);
        self.xdotool(&["click", "1"]);
    }

    /// Each text in view, with the pixel at its middle.
    fn texts(&self) -> Vec<([usize; 2], String)> {
        let window =
            String::from_utf8(self.desktop.tool("xwininfo", &["-id", &self.window()])).unwrap();
        let corner = ["X", "Y"].map(|axis| {
            let line = window
                .split(&format!("Absolute upper-left {axis}:"))
                .nth(1)
                .unwrap();
            line.split_whitespace()
                .next()
                .unwrap()
                .parse::<usize>()
                .unwrap()
        });
        let text = |line: &str| {
            let [x, y, text] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            Some((
                [
                    corner[0] + x.parse::<usize>().ok()?,
                    corner[1] + y.parse::<usize>().ok()?,
                ],
                text.to_owned(),
            ))
        };
        fs::read_to_string(self.trace.with_extension("txt.texts"))
            .unwrap_or_default()
            .lines()
            .filter_map(text)
            .collect()
    }

    pub(crate) fn window(&self) -> String {
        let found = self.desktop.tool(
            "xdotool",
            &["search", "--sync", "--onlyvisible", "--name", "^Shoal"],
        );
        String::from_utf8(found)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    }

    pub(crate) fn wait_to_read(&mut self, part: &str) {
        self.wait_until(part, |app| {
            app.texts().iter().any(|(_, text)| text.contains(part))
        });
    }

    /// The middle of the lowest text that reads so, once it has come to rest.
    pub(crate) fn find(&mut self, text: &str) -> [usize; 2] {
        let place = |app: &Self| {
            app.texts()
                .into_iter()
                .filter(|one| one.1 == text)
                .map(|one| one.0)
                .max_by_key(|[x, y]| (*y, *x))
        };
        self.wait_until(text, |app| {
            let before = place(app);
            sleep(Duration::from_millis(250));
            before.is_some() && before == place(app)
        });
        place(self).unwrap()
    }

    pub(crate) fn press(&mut self, text: &str) {
        let place = self.find(text);
        self.click(place);
    }

    /// Replaces what the field with the focus holds.
    pub(crate) fn write(&self, text: &str) {
        for arguments in [
            &[
                "sleep", "0.4", "keydown", "ctrl", "key", "a", "sleep", "0.4", "keyup", "ctrl",
            ][..],
            &["sleep", "0.3", "type", text],
        ] {
            self.xdotool(arguments);
        }
    }

    pub(crate) fn screenshot(&self) -> Picture {
        Picture::from_ppm(&self.desktop.tool(
            "import",
            &["-silent", "-window", "root", "-depth", "8", "ppm:-"],
        ))
    }

    /// A screenshot that passes `is_right`. The screen lags the trace by a frame or two.
    pub(crate) fn screenshot_with(
        &mut self,
        what: &str,
        is_right: impl Fn(&Picture) -> bool,
    ) -> Picture {
        let found = std::cell::Cell::new(None);
        self.wait_until(what, |app| {
            let picture = app.screenshot();
            let is_right = is_right(&picture);
            found.set(Some(picture));
            is_right
        });
        found.take().unwrap()
    }
}
