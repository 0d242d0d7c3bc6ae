//! The `loading` family of ops.

use crate::prelude::*;
