//! What a benchmark ran on.

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::cli::Result;
use crate::util::memory::Bytes;

#[derive(Serialize)]
pub struct Machine {
    pub cpu: String,
    pub vector_path: &'static str,
    /// The most that this process has held so far, where the system tells.
    pub peak_memory: Option<Bytes>,
}

impl Machine {
    pub fn now() -> Result<Machine> {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand =
            system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
        Ok(Machine {
            cpu: brand
                .filter(|brand| !brand.is_empty())
                .unwrap_or(std::env::consts::ARCH.to_owned()),
            vector_path: crate::internal::Simd::chosen()?.name(),
            peak_memory: peak_memory(),
        })
    }
}

fn peak_memory() -> Option<Bytes> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.parse().ok()
}
