//! Numbers, strings and the other single values.
