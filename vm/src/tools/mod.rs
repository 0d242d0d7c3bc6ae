//! What helps a person understand a program: explanations, warnings, coverage, samples, and the means to
//! trace and debug it. With no tool on, none of this is on the way of a call.

mod coverage;
mod explain;
mod lint;
mod pause;
mod remark;
mod sampler;
mod show;
mod watch;

pub use coverage::FileCoverage;
pub(crate) use lint::{Declaration, warnings};
pub use pause::{ActiveCall, Pause};
pub use remark::{Remark, RemarkKind, SourceLine};
pub(crate) use sampler::Sampler;
pub use sampler::{Samples, SlowCall};
pub use watch::Observer;
pub(crate) use watch::Watch;
