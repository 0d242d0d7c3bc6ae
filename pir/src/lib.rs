//! The assembler for PIR and PASM.
