//! The Conure virtual machine.
