//! What helps a person understand a program: explanations, warnings, coverage, and the means to
//! trace and debug it. With no tool on, none of this is on the way of a call.

mod coverage;
mod explain;
mod lint;
mod pause;
mod remark;
mod show;
mod watch;

pub use coverage::FileCoverage;
pub(crate) use lint::{Declaration, warnings};
pub use pause::{ActiveCall, Pause};
pub use remark::{Remark, RemarkKind, SourceLine};
pub use watch::Observer;
pub(crate) use watch::Watch;
