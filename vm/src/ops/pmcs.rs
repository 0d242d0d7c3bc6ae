//! The `pmcs` family of ops.

use crate::prelude::*;
