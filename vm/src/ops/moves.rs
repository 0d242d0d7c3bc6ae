//! The `moves` family of ops.

use crate::prelude::*;
