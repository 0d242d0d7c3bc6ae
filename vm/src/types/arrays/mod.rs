//! The fixed and resizable arrays.
