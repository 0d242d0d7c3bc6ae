//! The `exceptions` family of ops.

use crate::prelude::*;
