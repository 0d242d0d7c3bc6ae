//! Feeds a target its seeds, and says which one crashed or hung it.

use fastrand::Rng;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Far past the timeout that every input runs under.
const HANG: Duration = Duration::from_secs(120);

/// The working folder. A crash leaves each target's last input and seed in it.
static SCRATCH: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    std::fs::create_dir_all(&folder).and_then(|()| std::env::set_current_dir(&folder)).unwrap();
    folder
});

pub struct Campaign {
    name: &'static str,
    last_input: std::fs::File,
    progress: mpsc::Sender<()>,
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

impl Campaign {
    pub fn new(name: &'static str) -> Campaign {
        let (progress, heard) = mpsc::channel();
        std::thread::spawn(move || {
            let silence = std::iter::repeat_with(|| heard.recv_timeout(HANG)).find_map(Result::err);
            if silence == Some(RecvTimeoutError::Timeout) {
                eprintln!("{name} hangs; its input is in {}", SCRATCH.display());
                std::process::abort();
            }
        });
        let last_input = std::fs::File::create(SCRATCH.join(format!("{name}.input"))).unwrap();
        Campaign { name, last_input, progress }
    }

    /// Call this before trying an input: a panic in an op aborts, so no handler could save it.
    pub fn record(&self, input: &[u8]) {
        self.last_input.write_all_at(input, 0).unwrap();
        self.last_input.set_len(input.len() as u64).unwrap();
        self.progress.send(()).unwrap();
    }

    /// `target` says whether its input was accepted. A good share must be, or only the first checks
    /// are being tested.
    pub fn run(&self, quick_count: u64, target: impl Fn(&Campaign, &mut Rng) -> bool) {
        let (first, started) = (setting("CONURE_FUZZ_SEED").unwrap_or(0), Instant::now());
        let seconds = setting("CONURE_FUZZ_SECONDS");
        let last_seed = std::fs::File::create(SCRATCH.join(format!("{}.seed", self.name))).unwrap();
        let (mut tried, mut accepted) = (0, 0);
        while seconds.map_or(tried < quick_count, |seconds| started.elapsed().as_secs() < seconds) {
            last_seed.write_all_at(format!("{}\n", first + tried).as_bytes(), 0).unwrap();
            accepted += u64::from(target(self, &mut Rng::with_seed(first + tried)));
            tried += 1;
        }
        println!("{}: tried {tried} inputs from seed {first}; {accepted} were accepted", self.name);
        assert!(tried < quick_count || accepted > tried / 20);
    }
}
