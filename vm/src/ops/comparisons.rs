//! The `comparisons` family of ops.

use crate::prelude::*;
