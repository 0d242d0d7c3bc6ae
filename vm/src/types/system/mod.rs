//! Files, processes and the environment.
