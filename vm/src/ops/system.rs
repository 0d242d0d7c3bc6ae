//! The `system` family of ops.

use crate::prelude::*;
