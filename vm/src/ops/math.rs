//! The `math` family of ops.

use crate::prelude::*;
