//! The `io` family of ops.

use crate::prelude::*;
