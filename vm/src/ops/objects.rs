//! The `objects` family of ops.

use crate::prelude::*;
