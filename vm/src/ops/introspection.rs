//! The `introspection` family of ops.

use crate::prelude::*;
