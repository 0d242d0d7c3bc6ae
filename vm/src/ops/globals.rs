//! The `globals` family of ops.

use crate::prelude::*;
