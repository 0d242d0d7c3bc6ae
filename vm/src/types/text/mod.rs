//! Types for building and scanning strings and bytes.
