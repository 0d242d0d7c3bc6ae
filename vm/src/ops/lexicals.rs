//! The `lexicals` family of ops.

use crate::prelude::*;
