//! The `aggregates` family of ops.

use crate::prelude::*;
