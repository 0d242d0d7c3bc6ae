//! Subs, continuations, exceptions and views of frames.
