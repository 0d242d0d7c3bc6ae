//! The `bits` family of ops.

use crate::prelude::*;
