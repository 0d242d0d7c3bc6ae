//! Hashes, keys, captures and iterators.
