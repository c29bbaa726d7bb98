//! Drivers and display servers that are old, or that fail.
//!
//! The Vulkan loader in `tests/mock` loses the device at each of the first 50 submissions and during waits, and fails to
//! create devices and swap chains. Like Direct3D 12, it creates no device while the lost one is still held.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;

use kineograph::{Atlas, Batch, Camera, PassFormat, Renderer, Screen, Sprite, View, wgpu};
use tempfile::{TempDir, tempdir};

use crate::program::{assert_fails, capture, kineograph, succeed, text, trace};
use crate::support::{RED, add, assert_refused, solid};
use crate::waiting::eventually;
use crate::window::{Desktop, Process, x_server};

const OUT_OF_DATE: i32 = -1_000_001_004;
const SURFACE_LOST: i32 = -1_000_000_000;

/// The program with the mock loader and its settings, such as `LOSE_AT=3 DEV_AT=2`.
pub fn with_faults(arguments: &str, faults: &str) -> Command {
    static LOADER_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mock-vulkan");
        fs::create_dir_all(&folder).unwrap();
        let system_loader = succeed(Command::new("cc").arg("-print-file-name=libvulkan.so.1")).stdout;
        // With `nodelete` it stays loaded, and keeps counting, from one instance to the next.
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-Wl,-z,nodelete", "../../tests/mock/vulkan_loader.c", "-o"])
            .arg(folder.join("libvulkan.so.1"));
        succeed(cc.arg(format!("-DSYSTEM_LOADER={:?}", text(&system_loader).trim())));
        folder
    });
    let mut command = kineograph(&arguments.replacen("--", "--software --", 1));
    command.env("LD_LIBRARY_PATH", &*LOADER_FOLDER).env("WGPU_BACKEND", "vulkan");
    command.envs(faults.split_whitespace().map(|setting| setting.split_once('=').unwrap()));
    command
}

/// With no command this is the showcase, which uses both pipelines.
const WINDOW: &str = "--size 48x32 --no-overlay";

/// The program in a window, with its trace and its messages.
struct Running {
    process: Process,
    folder: TempDir,
}

impl Running {
    fn start(mut command: Command, display: &str) -> Self {
        let folder = tempdir().unwrap();
        command.arg("--trace").arg(folder.path().join("trace.csv")).env("DISPLAY", display);
        Self {
            process: Process::start(command.stderr(fs::File::create(folder.path().join("messages")).unwrap())),
            folder,
        }
    }

    fn messages(&self) -> String {
        fs::read_to_string(self.folder.path().join("messages")).unwrap()
    }

    /// Waits for the messages to have `notice` in them, and then for three more frames.
    #[track_caller]
    fn await_frames_after(&mut self, notice: &str, context: &str) {
        let mut before = None;
        eventually(context, || {
            assert_eq!(self.process.0.try_wait().unwrap(), None, "{context}: {}", self.messages());
            let frames =
                self.messages().contains(notice).then(|| trace(&self.folder.path().join("trace.csv")).len())?;
            (frames >= *before.get_or_insert(frames) + 3).then_some(())
        });
        assert_eq!(self.messages().lines().count(), usize::from(!notice.is_empty()), "{context}: {}", self.messages());
    }

    fn await_exit(&mut self) -> ExitStatus {
        eventually("the program to end", || self.process.0.try_wait().unwrap())
    }
}

#[test]
#[ignore = "needs Xvfb, Vulkan and cc; scripts/test runs it"]
fn a_window_recovers_from_a_loss_at_each_of_the_first_50_submissions() {
    let (_server, display) = x_server();
    for submission in 1..=50 {
        let faults = format!("LOSE_AT={submission}");
        Running::start(with_faults(WINDOW, &faults), &display).await_frames_after("device was lost", &faults);
    }
}

#[test]
#[ignore = "needs Xvfb, Vulkan and cc; scripts/test runs it"]
fn a_window_outlasts_failures_to_create_a_swap_chain_or_a_device() {
    let (_server, display) = x_server();
    let surface_lost = format!("ACQ_AT=5 ACQ_CODE={SURFACE_LOST}");
    for (faults, notice) in [
        ("DEV_AT=1".to_owned(), ""),
        (format!("CHAIN_AT=1 CHAIN_CODE={SURFACE_LOST}"), ""),
        (format!("ACQ_AT=5 ACQ_CODE={OUT_OF_DATE} CHAIN_AT=2 CHAIN_CODE={SURFACE_LOST}"), "opening it again"),
        (format!("{surface_lost} DEV_AT=2"), "surface was lost"),
        // A reset that takes some seconds.
        ("LOSE_AT=9 DEV_AT=2 DEV_COUNT=9".to_owned(), "device was lost"),
        ("LOSE_IN_WAIT=3".to_owned(), "device was lost"),
    ] {
        Running::start(with_faults(WINDOW, &faults), &display).await_frames_after(notice, &faults);
    }
}

#[test]
#[ignore = "needs Xvfb, Vulkan and cc; scripts/test runs it"]
fn a_window_ends_with_one_line_if_no_device_ever_comes() {
    let (_server, display) = x_server();
    for (arguments, faults) in [("--exit-after 0", "DEV_AT=1 DEV_COUNT=999"), ("", "LOSE_AT=9 DEV_AT=2 DEV_COUNT=999")]
    {
        let mut command = with_faults(&format!("{WINDOW} {arguments}"), faults);
        assert_fails(command.env("DISPLAY", &display), 1, &["cannot use the adapter"]);
    }
}

#[test]
#[ignore = "needs Vulkan and cc; scripts/test runs it"]
fn a_capture_recovers_from_any_failure_and_writes_the_same_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("capture.apng");
    // Each frame is three submissions.
    let record = |faults: &str| {
        let output = succeed(with_faults(&format!("{WINDOW} --seconds 1 --force --capture"), faults).arg(&path));
        (fs::read(&path).unwrap(), text(&output.stderr).to_owned())
    };
    let (clean, _) = record("");
    let losses = (1..=50).map(|submission| format!("LOSE_AT={submission}"));
    let others = ["LOSE_IN_WAIT=1", "LOSE_IN_WAIT=7", "DEV_AT=1", "LOSE_AT=9 DEV_AT=2 DEV_COUNT=3"].map(str::to_owned);
    for faults in losses.chain(others) {
        let (file, messages) = record(&faults);
        assert!(file == clean, "{faults} changed the recording");
        let notices = usize::from(faults.contains("LOSE"));
        assert_eq!(
            (messages.lines().count(), messages.matches("device was lost").count()),
            (notices, notices),
            "{faults}: {messages}"
        );
    }
}

#[test]
#[ignore = "needs Vulkan and cc; scripts/test runs it"]
fn what_cannot_recover_ends_with_one_line_and_leaves_no_file() {
    let folder = tempdir().unwrap();
    let mut capture = with_faults(&format!("{WINDOW} --capture"), "DEV_AT=1 DEV_COUNT=999");
    assert_fails(capture.arg(folder.path().join("capture.gif")), 1, &["cannot use the adapter"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    for (flag, faults) in [("", "LOSE_AT=3"), ("", "LOSE_IN_WAIT=3"), ("--overlap", "LOSE_IN_WAIT=3")] {
        assert_fails(&mut with_faults(&format!("bench crowd --sprites 10 {flag}"), faults), 1, &["device was lost"]);
    }
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn the_device_can_be_lost_again_while_it_is_being_replaced() {
    let mut desktop = Desktop::open(&mut kineograph("--size 200x150 --no-overlay"));
    for delay in [5, 20, 50, 200] {
        desktop.xdotool(&format!("key --delay {delay} --repeat 8 F9"));
        desktop.await_frames(3);
    }
    assert!(desktop.messages().lines().all(|line| line.contains("device was lost")), "{}", desktop.messages());
    assert!(desktop.messages().lines().count() >= 4);
}

#[test]
#[ignore = "needs Xvfb; scripts/test runs it"]
fn when_the_x_server_ends_so_does_the_program() {
    for backend in ["vulkan", "gl"].repeat(5) {
        // At the full size, the server most often ends in the middle of a frame.
        let (server, display) = x_server();
        let mut command = kineograph("demo sequence --software --no-overlay");
        command.env("WGPU_BACKEND", backend);
        let mut running = Running::start(command, &display);
        running.await_frames_after("", backend);
        drop(server);
        let status = running.await_exit();
        let messages = running.messages();
        // One of Xlib's own messages goes on in an indented line.
        let lines = messages.lines().filter(|line| !line.starts_with(' '));
        assert_eq!((status.code(), lines.count()), (Some(1), 1), "{backend}: {messages}");
    }
}

/// Puts a command on an older GL, which keeps all of Mesa's extensions but those in `without`.
fn on_gl(mut command: Command, version: &str, without: &str) -> Command {
    command.env("WGPU_BACKEND", "gl").env("MESA_EXTENSION_OVERRIDE", without);
    command.env("MESA_GL_VERSION_OVERRIDE", version);
    command.env("MESA_GLSL_VERSION_OVERRIDE", version.replace('.', "") + "0");
    command
}

#[test]
#[ignore = "needs Mesa's GL; scripts/test runs it"]
fn an_old_gl_with_later_extensions_draws_the_same_picture() {
    let picture =
        |version, without| capture(&mut on_gl(kineograph("--size 96x64 --no-overlay --at 1"), version, without));
    let expected = picture("4.5", "");
    let no_compute = "-GL_ARB_compute_shader";
    for (version, without) in [("3.3", no_compute), ("4.1", no_compute), ("4.2", no_compute), ("4.2", "")] {
        assert!(picture(version, without) == expected, "GL {version} {without}");
    }
}

#[test]
#[ignore = "needs Xvfb and Mesa's GL; scripts/test runs it"]
fn a_gl_that_wgpu_would_draw_wrongly_on_is_refused_with_the_cause() {
    let (_server, display) = x_server();
    for (version, without) in [("3.3", ""), ("4.1", "-GL_ARB_shader_storage_buffer_object")] {
        for arguments in ["bench crowd", "--exit-after 0", "play --exit-after 0"] {
            let mut command = on_gl(kineograph(&format!("{arguments} --software")), version, without);
            assert_fails(command.env("DISPLAY", &display), 1, &[&format!("its GL {version}"), "Vulkan"]);
        }
    }
}

#[test]
#[ignore = "needs Mesa's GL; scripts/test runs it"]
fn a_hosts_own_device_on_such_a_gl_is_refused_too() {
    // Mesa reads its settings once in a process, so the test runs again in one of its own.
    if std::env::var_os("KINEOGRAPH_ON_OLD_GL").is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--ignored", "--nocapture", "drivers::a_hosts_own_device"]).env("KINEOGRAPH_ON_OLD_GL", "1");
        assert!(text(&succeed(&mut on_gl(again, "3.3", "")).stdout).contains("1 passed"));
        return;
    }
    // With this validation, wgpu itself fails to open the device.
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())).unwrap();
    let needs = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&needs)).unwrap();

    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let sprite = Sprite::new(add(&mut atlas, solid(1, 1, RED)));
    batch.begin(&mut atlas, Screen::new(8, 8), &Camera::default()).draw(sprite);
    let mut view = View::new(PassFormat::new(wgpu::TextureFormat::Rgba8Unorm));
    assert_refused(Renderer::new().prepare(&device, &queue, &atlas, &mut view, &batch), &["its GL 3.3"]);
}
