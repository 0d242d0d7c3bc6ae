//! The `strings` family of ops.

use crate::prelude::*;
